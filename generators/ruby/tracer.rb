# frozen_string_literal: true

# Evaluated in a worker, which is then on the right side of a container or an ssh connection to run
# a test: in a new process of its own Ruby, free of our code, whose output it passes on.
class Tracer
  # `files` are the test's, by the words that name them in `arguments`; an empty `folder` is none.
  def initialize(flags:, arguments:, files:, folder:, prelude:)
    @flags = flags
    @arguments = arguments
    @files = files
    @folder = folder
    @prelude = prelude
    @scratch = File.join(ENV.fetch('TMPDIR', '/tmp'), "supercall-#{Random.new_seed.to_s(36)}")
  end

  # NUL-separated: how it ended, its folder, its variables on a line each, and its command.
  def run(command, seconds, bytes)
    @deadline = now + seconds
    @bytes_left = bytes
    Keeper.new(@scratch).watch do |keeper|
      prepare
      words = [*command, *@flags, *@arguments]
      [supervise(words, keeper), File.expand_path(@folder), variables, *words].map(&:b).join("\0")
    end
  end

  private

  def now
    Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end

  def variables
    Supercall::ENVIRONMENT.map { |pair| pair.map(&:b).join('=') }.grep(/\ARUBY(_|OPT=|LIB=)/n).sort.join("\n")
  end

  def prepare
    # The watch on the driver would write into the log. `relay` does that job here.
    (Thread.list - [Thread.current]).each(&:kill).each(&:join)
    make_tmp
    Dir.mkdir(@scratch, 0o700)
    @flags += ['-r', write('supercall-prelude.rb', @prelude)]
    copy_files unless files_in_place?
  end

  def copy_files
    @folder = @scratch
    @files.each { |word, text| write(File.basename(word), text) }
    @arguments = @arguments.map { |word| @files.key?(word) ? "./#{File.basename(word)}" : word }
  end

  # A bare image has none, and YJIT insists on it. Process 1 has a container to itself, whose root
  # folder Podman makes read-only.
  def make_tmp
    return if Process.pid != 1 || File.exist?('/tmp')

    File.chmod(0o755, '/')
    Dir.mkdir('/tmp')
  end

  def files_in_place?
    return @files.empty? if @folder.empty?

    @files.all? do |word, text|
      path = File.absolute_path(word, @folder)
      File.file?(path) && File.binread(path) == text.b
    end
  end

  def write(name, text)
    File.join(@scratch, name).tap { |path| File.binwrite(path, text) }
  end

  def supervise(words, keeper)
    IO.pipe do |reader, writer|
      pid = spawn(Supercall::ENVIRONMENT.merge('TMPDIR' => @scratch), [words.first, words.first], *words.drop(1),
                  unsetenv_others: true, chdir: File.expand_path(@folder), pgroup: true,
                  in: File::NULL, out: writer, err: writer)
      keeper.syswrite(pid.to_s)
      relay(reader, Process.detach(pid))
    end
  end

  def relay(reader, waiter)
    loop do
      ended = waiter.join(0.002)
      copy(reader)
      return 'flood' if @bytes_left.negative?
      return "ended #{waiter.value.exitstatus.to_i} #{waiter.value.termsig.to_i}" if ended
      # The driver sends nothing while it waits, so input is its end.
      return 'late' if now > @deadline || $stdin.read_nonblock(1, exception: false).nil?
    end
  end

  def copy(reader)
    while !@bytes_left.negative? && (chunk = reader.read_nonblock(65_536, exception: false)).is_a?(String)
      @bytes_left -= Supercall::OUTPUT.write(chunk)
    end
  end
end

# A process that tidies up after a test once its pipe closes, so also after the worker is killed.
class Keeper
  def initialize(scratch)
    @scratch = scratch
  end

  # Yields the pipe, for the test's pid.
  def watch
    reader, writer = IO.pipe
    keeper = fork { keep(reader, writer) }
    Process.setpgid(keeper, keeper)
    yield writer
  ensure
    [reader, writer].each(&:close)
    Process.wait(keeper) if keeper
  end

  private

  def keep(reader, writer)
    trap('HUP', 'IGNORE')
    writer.close
    pid = reader.read.to_i
    stop(pid) if pid.positive?
    remove_maps(pid)
    remove(@scratch)
  ensure
    exit!
  end

  def stop(pid)
    Process.kill(:KILL, -pid)
    sleep 0.05 # until it can write no more
  rescue SystemCallError
    nil
  end

  def remove_maps(pid)
    Dir['/tmp/perf-*.map'].each do |map|
      File.delete(map) if map == "/tmp/perf-#{pid}.map" || File.readlink(map).include?(File.basename(@scratch))
    rescue SystemCallError
      next # somebody else's
    end
  end

  def remove(path)
    return File.delete(path) unless File.lstat(path).directory?

    Dir.children(path).each { |name| remove(File.join(path, name)) }
    Dir.rmdir(path)
  end
end
