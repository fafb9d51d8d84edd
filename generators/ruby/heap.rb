# frozen_string_literal: true

# What an object costs depends on how many fit between two collections, and each Ruby starts with a
# heap of its own size. This gives all of them the same room for the sizes of object in use.
module Heap
  ROOM = 2560 * 1024 # bytes for each size, as in Ruby's trunk

  # The sizes that the block allocates more than a few of.
  def self.sizes_used
    before = allocations
    yield
    allocations.select { |size, count| count - before[size] >= 100 }.keys
  end

  def self.allocations
    heaps = GC.respond_to?(:stat_heap) ? GC.stat_heap.values : []
    heaps = [GC.stat.merge(slot_size: 40)] unless heaps.dig(0, :total_allocated_objects) # before 3.3
    heaps.map { |heap| heap.values_at(:slot_size, :total_allocated_objects) }.to_h
  end

  # With a phase, from 0 to 1, it leaves the heap that far into a cycle of the collector.
  def self.make_room(sizes, phase = nil)
    return 0 if sizes.empty? || ENV.keys.grep(/\ARUBY_GC_/).any? # the user has chosen a heap

    grow(sizes)
    sizes.each { |size| litter(size, ROOM / size * (1 + phase)) } if phase
    ROOM
  end

  def self.grow(sizes)
    GC.start
    GC.disable
    @kept = sizes.map { |size| fill_pages(size, ROOM / size) }
    GC.enable
    2.times { GC.start } # so that all that lives is old
  end

  # A few at a time, since many that live at once would make the heap grow.
  def self.litter(size, count)
    (count / 256).round.times { fill_pages(size, 256) }
  end

  # Ruby frees empty pages, so a few objects stay on each.
  def self.fill_pages(size, count)
    strings = ("#{'x' * [size - 32, 1].max} " * count).split
    strings.values_at(*0.step(count - 1, 64)).tap { strings.clear }
  end
end
