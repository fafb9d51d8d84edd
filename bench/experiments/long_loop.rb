# frozen_string_literal: true

# The right answer for one cell: a plain loop, warmed and then run at length. It follows code that
# sets LOOP, RECEIVER, CALLS and SECONDS, and Heap. Apart from the heap's size it shares nothing with
# supercall's worker.
#
# It prints a line for each stretch of its second half: calls, nanoseconds, and the time of a fixed
# sum just afterwards, by which the reader tells a slow machine. A stretch of no calls is one of
# 100,000 empty turns.
BYTES = '.' * 4096
CLOCK = Object.const_defined?(:WALL_CLOCK) ? Process::CLOCK_MONOTONIC : Process::CLOCK_THREAD_CPUTIME_ID

def nanoseconds(clock = CLOCK)
  start = Process.clock_gettime(clock, :nanosecond)
  yield
  Process.clock_gettime(clock, :nanosecond) - start
end

def stretch(calls, turns)
  GC.start(full_mark: false) || GC.disable if GC_OFF
  [calls, nanoseconds { LOOP.call(RECEIVER, calls, turns) },
   Array.new(2) { nanoseconds(Process::CLOCK_MONOTONIC) { BYTES.sum } }.min]
ensure
  GC.enable
end

GC_OFF = GC.enable
calls = CALLS
calls *= 8 while stretch(calls, 2)[1] < 200_000
sizes = Heap.sizes_used { 40.times { stretch([calls / 8, CALLS].max, 2) } }
Heap.make_room(sizes)

stretches = []
spent = 0
while spent < SECONDS * 1e9
  last = stretch(calls, 0)
  spent += last[1]
  calls = (calls * 1e6 / last[1]).ceil.clamp(1, calls * 2)
  next if spent < SECONDS * 1e9 / 2

  stretches << last
  stretches << stretch(0, 100_000) if stretches.size % 8 == 1
end
stretches.each { |it| puts it.join(' ') }
