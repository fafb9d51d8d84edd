# frozen_string_literal: true

# The independent reference: one depth in a fresh process, and one long loop in a warmed method.
# It shares no code with supercall's worker. Prints nanoseconds per call.
#
#   ruby [--yjit] reference.rb DEPTH SECONDS
depth = Integer(ARGV[0])
seconds = Float(ARGV[1])

top = Class.new { def foo = 1 }
depth.times { top = Class.new(top).tap { |level| level.class_eval('def foo = super', __FILE__, __LINE__) } }

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

def cost(object, count)
  start = now
  i = 0
  i += 1 while i < count
  middle = now
  i = 0
  while i < count
    object.foo
    i += 1
  end
  [now - middle, middle - start]
end

object = top.new
entry = method(:cost)
100.times { entry.call(object, 10) }
count = (seconds / entry.call(object, 2000).first * 2000).ceil
calls, empty = entry.call(object, count)
puts((calls - empty) * 1e9 / count)
