# frozen_string_literal: true

# Required by a traced Ruby. YJIT opens /tmp/perf-PID.map anew for each block, so a link in its
# place sends each block's code paths to stderr, just after that block's line of --yjit-log. The
# link leads through this folder, by which tracer.rb knows what to remove.
target = File.join(__dir__, 'stderr')
File.symlink('/dev/stderr', target)

link = lambda do
  map = "/tmp/perf-#{Process.pid}.map"
  File.symlink(target, map)
rescue Errno::EEXIST
  File.delete(map)
  retry
end

link.call
Process.singleton_class.prepend(Module.new do
  define_method(:_fork) { super().tap { |pid| link.call if pid.zero? } }
end)
