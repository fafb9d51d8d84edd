# frozen_string_literal: true

# Evaluated in a warm worker. The block returns a JIT's counters; the result has a line "COUNT KEY"
# for each, with what `calls` calls of a depth's loop add to it.
#
# A run with no calls is subtracted, which takes out entering the loop and reading the counters.
# The median of three takes out what happens once, such as an interrupt or a compilation.
def self.count_loop(depth, calls)
  runner, receiver = LOOPS[depth]
  readings = Array.new(7)
  readings[at = 0] = yield
  while at < 6
    runner.call(receiver, (at % 2) * calls, 0)
    readings[at += 1] = yield
  end
  counter_lines(readings.map { |reading| flat_counters(reading) })
end

# For calls that a process may make only once.
def self.count_once(depth, calls)
  runner, receiver = LOOPS[depth]
  readings = [yield, yield]
  runner.call(receiver, calls, 0)
  readings << yield
  counter_lines(readings.map { |reading| flat_counters(reading) })
end

def self.counter_lines(readings)
  readings.last.keys.map do |key|
    count = loop_share(readings.map { |reading| reading[key] })
    "#{[count, 0].max} #{key.tr("\n", ' ')}\n"
  end.join
end

def self.loop_share(totals)
  steps = totals.each_cons(2).map { |before, after| after - before }
  shares = steps.each_slice(2).map { |empty, calling| calling - empty }
  shares.sort[shares.size / 2]
end

# YJIT keeps its calls by method in hashes of their own. A line of the generated program means
# nothing to a reader and moves with the depths, so it is left out.
def self.flat_counters(counters, prefix = '', flat = Hash.new(0))
  counters.each do |key, value|
    flat_counters(value, "#{key}_", flat) if value.is_a?(Hash)
    flat[(prefix + key.to_s).b.sub(/@-:\d+\z/, '')] += value if value.is_a?(Integer)
  end
  flat
end
