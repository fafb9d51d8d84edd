# frozen_string_literal: true

# The plain way's worker: for each depth on stdin, a million empty turns and a million calls in one
# top-level loop. Answers with nanoseconds per call.
$stdout.sync = true
classes = [Class.new { def foo = 1 }]
50.times { classes << Class.new(classes.last).tap { |level| level.class_eval('def foo = super', __FILE__, __LINE__) } }

while (line = $stdin.gets)
  object = classes.fetch(Integer(line)).new
  start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  i = 0
  i += 1 while i < 1_000_000
  middle = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  i = 0
  while i < 1_000_000
    object.foo
    i += 1
  end
  puts((Process.clock_gettime(Process::CLOCK_MONOTONIC) - middle - (middle - start)) * 1000)
end
