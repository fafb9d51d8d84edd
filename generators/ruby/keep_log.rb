# frozen_string_literal: true

# Required by a traced Ruby. A JIT writes its log to the descriptor LOG_DESCRIPTOR, so a test that
# points that elsewhere would seem to make no more decisions.
IO.prepend(Module.new do
  def reopen(*)
    if !closed? && fileno == LOG_DESCRIPTOR
      syswrite("\nThe test redirects #{inspect}, where the JIT writes its log; let it print there instead.\n")
      exit! 1
    end
    super
  end
  ruby2_keywords :reopen if respond_to?(:ruby2_keywords, true)
end)
