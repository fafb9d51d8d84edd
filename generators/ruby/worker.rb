# frozen_string_literal: true

# The half of supercall that runs inside the interpreter, Ruby 2.5 or later. It only runs loops and
# reads the clock; drivers/runtime/protocol.hpp describes the requests.
#
# Hot paths use `while` in few methods: a block or a helper would reach the JIT's call threshold,
# and compiling it would cost time and spoil a slice.
module Supercall
  LOOPS = {}
  OUTPUT = $stdout.dup
  ENVIRONMENT = ENV.to_h
  FOLDER = Dir.pwd
  COMMAND = File.exist?('/proc/self/cmdline') ? File.binread('/proc/self/cmdline').split("\0") : []
  JITS = RubyVM.constants.grep(/\A[A-Z]JIT\z/)
  # After another Ruby's turn on the CPU, the branch predictor has seen only the chain's own kind of
  # super, as in no real program, and a short chain can run a fifth faster. So each order follows one
  # of another kind.
  OTHER_SUPER = Class.new(Class.new { attr_reader :value }) do
    def value
      super || self
    end
  end.new

  @sent = 0
  @schedule = nil
  at_exit { last_words($!) }

  class << self
    attr_accessor :teardown

    # `runner` takes the receiver, a count of calls and a count of empty turns.
    def add(depth, runner, receiver = nil, &right_answer)
      LOOPS[depth] = [runner, receiver, right_answer]
    end

    # Raises SystemStackError now, before a chain that cannot be called takes gigabytes to define.
    def need_frames(count)
      @frames = count
      descend
    end

    def jit
      (JITS.find { |name| RubyVM.const_get(name).enabled? } || :nojit).to_s.downcase
    end

    def serve
      @jit = jit
      answer "hello #{Process.pid} #{@jit} #{COMMAND.empty? ? 'respawn' : 'exec'} #{place}"
      while (request = STDIN.gets)
        verb, *words = request.split
        case verb
        when 'time' then answer "times #{time(words.shift == 'gc', words.map(&:to_i))}"
        when 'eval' then answer evaluate(words.pack('H*').force_encoding('UTF-8'))
        when 'restart' then restart
        end
      end
    end

    # The JIT that is on; then, for each depth, the methods that one turn of the timed loop passes
    # through and whether the result is right. Tracing discards compiled code, so it comes last.
    def check(depths)
      loops = LOOPS.values_at(*depths)
      verdicts = loops.map { |_, receiver, right_answer| right_answer.call(receiver) ? 'right' : 'wrong' }
      [jit, *loops.zip(verdicts).map { |(runner, receiver), verdict| "#{frames(runner, receiver)} #{verdict}" }]
        .join(',')
    end

    # From now on, an order of one repeat leaves out the time spent waiting for a CPU, unless it
    # blocked: it may then have waited for a thread or process of its own. Linux only.
    def discount_waiting
      return unless File.exist?('/proc/self/schedstat')

      # They stay open: a File that is collected interrupts the loop, which then leaves compiled code.
      @schedule = File.open('/proc/self/schedstat', 'rb')
      @status = File.open('/proc/self/status', 'rb')
      @buffer = String.new
      @waits = [0, 0, 0]
      count = 40 # so that they are not compiled during a slice
      mark(0) && blocks while (count -= 1).positive?
    end

    # glibc gives freed memory back after each collection, to fault it in again, until something that
    # lives long happens to lie above it, as in any long run. Freeing one large block ends that at
    # once: see the dynamic mmap threshold in mallopt(3).
    def age_malloc
      String.new(capacity: 31 << 20).clear
    end

    # On another machine nobody can kill a worker that hangs. This ends it once nobody listens.
    def watch_driver
      Thread.new do
        OUTPUT.syswrite("\n") while sleep 2
      ensure
        exit! 1 if $!
      end
    end

    # For an exception while the program loads.
    def last_words(error)
      answer raised(error) if @sent.zero? && error && !error.is_a?(SystemExit)
    end

    private

    def answer(text)
      OUTPUT.write("\n@supercall #{@sent += 1} #{text} .\n")
      OUTPUT.flush
    end

    # Method#call enters each loop from C, as the interpreter does, even if this gets compiled.
    def time(collect, orders)
      results = []
      until orders.empty?
        depth, repeats, lead, turns, calls = orders.shift(5)
        runner, receiver = LOOPS[depth]
        net = @schedule && repeats == 1 && blocks
        marks = Array.new((2 * repeats) + 1)
        OTHER_SUPER.value
        begin
          GC.start(full_mark: false) || GC.disable unless collect
          objects = GC.stat(:total_allocated_objects)
          collections = GC.count
          marks[at = 0] = net ? mark(at) : Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
          while at < 2 * repeats
            runner.call(receiver, lead, turns)
            marks[at += 1] = net ? mark(at) : Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
            runner.call(receiver, lead + calls, 0)
            marks[at += 1] = net ? mark(at) : Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
          end
          objects = GC.stat(:total_allocated_objects) - objects
          collections = GC.count - collections
          marks = [marks[0] - @waits[0], marks[1] - @waits[1], marks[2] - @waits[2]] if net && net == blocks
          results << "#{objects} #{collections} #{marks.last(17).join(' ')}"
        rescue Exception => e
          results << raised(e)
        end
        GC.enable unless collect
      end
      results.unshift(compilation).join(' ; ')
    end

    # The time, with the waiting up to that same moment noted.
    def mark(at)
      @waits[at] = waited
      now = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
      waited == @waits[at] ? now : mark(at)
    end

    def blocks
      @status.pread(65_536, 0)[/^voluntary_ctxt_switches:.*/]
    end

    # The file's second number, read without allocating.
    def waited
      @schedule.pread(64, 0, @buffer)
      @buffer[0, @buffer.index(' ')] = ''
      @buffer.to_i
    end

    # A number that changes whenever the JIT compiles something.
    def compilation
      case @jit
      when 'yjit' then RubyVM::YJIT.runtime_stats.values_at(:inline_code_size, :outlined_code_size).sum
      when 'zjit' then RubyVM::ZJIT.stats(:compile_time_ns)
      when 'rjit' then rjit_code_size
      else 0
      end
    end

    # Its public statistics take milliseconds. RJIT ended with 3.4, so its insides will not change.
    def rjit_code_size
      @code_blocks ||= ObjectSpace.each_object(RubyVM::RJIT::CodeBlock).to_a
      @code_blocks.sum(&:write_addr)
    end

    def frames(runner, receiver)
      names = []
      TracePoint.new(:call) { |event| names << event.method_id if event.path == __FILE__ }
                .enable { runner.call(receiver, 1, 0) }
      names.grep(/\A(foo|initialize|itself)/).size
    end

    def evaluate(code)
      "value #{module_eval(code, '(supercall)').to_s.unpack1('H*')}"
    rescue Exception => e
      raised(e)
    end

    def raised(error)
      "raised #{"#{error.class}: #{error.message}"[0, 500].unpack1('H*')}"
    end

    # A fork would keep the memory layout. exec gives a new one, and keeps the pid and the pipes.
    def restart
      $stdout.flush
      answer 'restarting'
      exec(ENVIRONMENT, [File.readlink('/proc/self/exe'), COMMAND.first], *COMMAND.drop(1),
           unsetenv_others: true, chdir: FOLDER, out: OUTPUT)
    end

    # Tells the driver whether the pid is one that it can see.
    def place
      "#{File.read('/proc/sys/kernel/random/boot_id').chomp} #{File.readlink('/proc/self/ns/pid')}"
    rescue SystemCallError
      '- -'
    end

    def descend
      descend if (@frames -= 1).positive?
    end
  end
end
