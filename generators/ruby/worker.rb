# frozen_string_literal: true

# The half of supercall that runs inside the interpreter, Ruby 2.5 or later. It only runs loops and
# reads the clock; drivers/worker/protocol.hpp describes the requests.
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
  # Summing these bytes is a fixed piece of C, whose time tells how fast the machine is just now.
  PACE = ('.' * 4096).freeze
  WALL = Process::CLOCK_MONOTONIC
  CPU = Process::CLOCK_THREAD_CPUTIME_ID
  TIMES_GC = GC.respond_to?(:total_time)
  # It stays open: a File that is collected interrupts the loop, which then leaves compiled code.
  STATUS = File.exist?('/proc/self/status') && File.open('/proc/self/status', 'rb')
  MOST_RESULTS = 40_000

  @sent = 0
  @buffer = String.new
  at_exit { last_words($!) }

  class << self
    attr_accessor :teardown

    # `runner` takes the receiver, a count of calls and a count of empty turns. It returns `ending`
    # unless something left its loops early.
    def add(depth, runner, receiver = nil, ending = nil, &right_answer)
      LOOPS[depth] = [runner, receiver, right_answer, ending]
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
      answer "hello #{Process.pid} #{@jit} #{COMMAND.empty? ? 'respawn' : 'exec'} #{GC.enable ? 'nogc' : 'gc'} #{place}"
      while (request = STDIN.gets)
        verb, *words = request.split
        case verb
        when 'time' then answer times(words.shift == 'gc', words.map(&:to_i))
        when 'watch' then answer watch(words.shift == 'gc', *words.map(&:to_i))
        when 'check' then answer check(words.map(&:to_i).each_slice(2).to_a)
        when 'eval' then answer evaluate(words.pack('H*').force_encoding('UTF-8'))
        when 'restart' then restart
        end
      end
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

    def times(collect, orders)
      results = time(collect, orders, nil, nil).join(' ')
      "times #{compilation} #{GC.stat(:heap_available_slots)} #{results}"
    end

    def watch(collect, depth, calls, length, window)
      before = others
      stop = Process.clock_gettime(WALL, :nanosecond) + length
      results = nil
      sizes = Heap.sizes_used { results = time(collect, [depth, 1, 0, 0, calls], stop, window) }
      "watched #{[others - before, 0].max} #{status('VmRSS:').to_i * 1024} #{(sizes + results).join(' ')}"
    end

    # Runs the orders and, until `stop`, more like the last that each take about `window`. Method#call
    # enters each loop from C, as the interpreter does, even if this gets compiled.
    def time(collect, orders, stop, window)
      results = []
      objects = 1
      waits = nil
      until orders.empty?
        runner, receiver, _, ending = LOOPS[depth = orders.shift]
        whole = (repeats = orders.shift) == 1
        lead = orders.shift
        turns = orders.shift
        calls = orders.shift
        waits ||= status("\nvoluntary_ctxt_switches:") if whole
        begin
          GC.start(full_mark: false) unless collect || objects.zero?
          GC.disable unless collect
          objects = GC.stat(:total_allocated_objects)
          collections = GC.count
          collecting = TIMES_GC && GC.total_time
          busy = whole && Process.clock_gettime(CPU, :nanosecond)
          while (repeats -= 1) >= 0
            start = Process.clock_gettime(WALL, :nanosecond)
            first = runner.call(receiver, lead, turns)
            middle = Process.clock_gettime(WALL, :nanosecond)
            second = runner.call(receiver, lead + calls, 0)
            finish = Process.clock_gettime(WALL, :nanosecond)
            break unless ending.equal?(first) && ending.equal?(second)
          end
          away = whole ? [finish - start - (Process.clock_gettime(CPU, :nanosecond) - busy), 0].max : 0
          objects = GC.stat(:total_allocated_objects) - objects
          collections = GC.count - collections
          collecting = TIMES_GC ? GC.total_time - collecting : '-'
        rescue Exception => e
          next results.push(';', raised(e))
        ensure
          GC.enable unless collect
        end
        next results.push('; left', :broke.equal?(first) || :broke.equal?(second) ? 'break' : 'return') if repeats >= 0

        # The less of two readings, so that neither a cold cache nor an interrupt counts.
        before = Process.clock_gettime(WALL, :nanosecond)
        between = PACE.sum && Process.clock_gettime(WALL, :nanosecond)
        pace = [between - before, PACE.sum && (Process.clock_gettime(WALL, :nanosecond) - between)].min
        # Time off the CPU is the loop's own if the loop waited for something, or if that cannot be told.
        idle = away.positive? && (!waits || waits != (waits = status("\nvoluntary_ctxt_switches:"))) ? away : 0
        results.push(';', calls, middle - start, finish - middle, away - idle, idle, pace, objects, collections,
                     collecting)
        next unless stop && finish < stop && results.size < MOST_RESULTS

        # Windows grow slowly, so that they stay short where a few calls are slow.
        took = finish - start - away + idle
        calls += (calls / 8) + 1 if took + (took / calls) < window
        calls = (calls + 1) / 2 if took > 2 * window
        orders.push(depth, 1, 0, 0, calls)
      end
      results
    end

    # The number after `name` in the kernel's account of this process, if it keeps one.
    def status(name)
      return unless STATUS && (at = STATUS.pread(8192, 0, @buffer).index(name))

      @buffer[0, at + name.size] = ''
      @buffer.to_i
    end

    # The CPU time of this process's other threads and of its children.
    def others
      (Process.times.to_a.sum * 1e9).round - Process.clock_gettime(CPU, :nanosecond)
    end

    # Tracing discards compiled code, so it comes last.
    def check(chains)
      wrong = chains.map(&:first).reject { |depth| LOOPS[depth][2].call(LOOPS[depth][1]) }
      faults = chains.map do |depth, count|
        found = wrong.include?(depth) ? 'wrong' : frames(*LOOPS[depth].first(2))
        "#{depth} #{found}" if found != count
      end
      "checked #{jit} #{faults.join(' ')}"
    rescue Exception => e
      raised(e)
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
      count = -1 # the loop's own method is no part of the chain
      TracePoint.new(:call) { |event| count += 1 unless event.path.start_with?('<internal:') }
                .enable { runner.call(receiver, 1, 0) }
      count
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
