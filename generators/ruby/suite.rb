# frozen_string_literal: true

# Stands in for benchmark-ips and for ruby-bench's harness. A script runs as it is until it hands
# over the report that is wanted, and the worker serves from there, so that all around is still open.
module Suite
  # No loop makes so many in a window.
  MOST_CALLS = 1 << 40

  Report = Struct.new(:label, :action, :form)

  # What Benchmark.ips yields, and returns. Its settings have no effect.
  class Reports
    attr_accessor :time, :warmup, :iterations, :stats, :confidence, :quiet, :suite, :hold
    attr_reader :list, :compare

    def initialize
      @list = []
    end

    def report(label = '', code = nil, &block)
      raise ArgumentError, 'a report takes either a block or a string' if code.nil? == block.nil?

      action = code || block
      form = action.respond_to?(:arity) && action.arity.positive? ? 'counted' : 'block'
      @list << Report.new(label.to_s, action, action.is_a?(String) ? 'string' : form)
      self
    end
    alias item report

    def compare!(*)
      @compare = true
    end

    %i[config hold! save! json! entries data].each { |name| define_method(name) { |*| [] } }
  end

  # The methods of Benchmark.
  module Ips
    VERSION = '2.14.0'

    def ips(*)
      reports = Reports.new
      yield reports
      Suite.take(reports)
    end

    def ips_quick(*names, on: Kernel, **)
      ips do |reports|
        reports.compare!
        names.each { |name| reports.report(name) { on.__send__(name) } }
      end
    end

    def compare(*); end

    def self.options
      @options ||= {}
    end
  end

  # For the script's top level. A gem that is stood in for need not be installed.
  module Harness
    private

    def run_benchmark(*, &block)
      reports = Reports.new
      reports.list << Report.new('', block, 'block') # its parameters are for Ractors
      Suite.take(reports)
    end

    def make_shareable(object, copy: false)
      defined?(Ractor) ? Ractor.make_shareable(object, copy: copy) : object
    end

    def gem(name, *)
      name == 'benchmark-ips' || super
    end

    def require(name)
      if name == 'bundler/inline'
        super('bundler')
        Bundler::Dsl.prepend(Gemfile)
      end
      super
    end
  end

  # The same for bundler/inline.
  module Gemfile
    def gem(name, *)
      name == 'benchmark-ips' || super
    end
  end

  class << self
    # Runs all of the script, for its `listing`.
    def list(file, text)
      run(file, text)
    rescue ScriptError, StandardError => e
      @trouble = "#{e.class}: #{e.message}"
    end

    def listing
      reports = @taken.each_with_index.map do |its, number|
        its.list.map { |report| [its.compare ? number + 1 : 0, report.form, report.label] }
      end
      [@trouble, *reports.flatten].map { |part| part.to_s.b.delete("\0") }.join("\0")
    end

    def measure(file, text, label, namesakes)
      @wanted = [label.b, namesakes]
      run(file, text)
      raise "this time, the script had no report '#{label}'" if @wanted

      exit
    end

    def take(reports)
      @taken << reports
      label, namesakes = @wanted
      report = label && @taken.flat_map(&:list).select { |each| each.label.b == label }[namesakes]
      return reports unless report

      @wanted = nil
      add_loop(report)
      Supercall.serve
      exit
    end

    private

    def run(file, text)
      @file = file
      @taken = []
      Object.include(Harness)
      (defined?(::Benchmark) ? ::Benchmark : Object.const_set(:Benchmark, Module.new)).extend(Ips).const_set(:IPS, Ips)
      $LOADED_FEATURES.push('benchmark/ips.rb', 'harness.rb')
      load_harness(text)
      Job.run(Job.compile(file, text))
    end

    # ruby-bench's own helpers are used where they are there. Its loader would bring its own timing.
    def load_harness(text)
      return unless (path = text.b[%r{^\s*require_relative[ (]+["'](.*harness/loader)}n, 1])

      folder = File.dirname(File.exist?(@file) ? File.realpath(@file) : @file)
      $LOADED_FEATURES << File.expand_path("#{path}.rb", folder)
      helpers = File.expand_path("#{path}/../harness-common.rb", folder)
      require helpers if File.exist?(helpers)
    end

    # The worker's loop -2 is the same code with nothing in its empty turns: see kBareLoop.
    def add_loop(report)
      return Job.snippet(@file, [], report.action) if report.form == 'string'

      runner = report.form == 'block' ? each_call(report.action) : all_calls(report.action)
      Supercall.add(0, runner, proc {})
      Supercall.add(-2, runner, nil)
    end

    # The two loops differ only in the block that they call.
    def each_call(action)
      lambda do |empty, calls, turns|
        block = action
        block&.call while (calls -= 1) >= 0
        empty&.call while (turns -= 1) >= 0
      end
    end

    # The block has a loop of its own, so only entering it is subtracted.
    def all_calls(action)
      lambda do |empty, calls, turns|
        raise 'its block takes a count of calls, but does not make them' if calls > MOST_CALLS

        (calls.zero? ? empty : action)&.call(calls)
        turns = 0 if empty
        empty&.call while (turns -= 1) >= 0
      end
    end
  end
end
