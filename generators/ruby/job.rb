# frozen_string_literal: true

# Gives the worker a loop around a user's code.
module Job
  # A lambda sees the prelude's local variables and top-level self, and a JIT compiles it as it does
  # a method. Its count ends below 0 unless the script breaks out, even on the last call.
  LOOP = <<~RUBY
    Supercall.add(0, lambda do |__receiver, __calls, __turns|
      while (__calls -= 1) >= 0
    %s
      end
      while (__turns -= 1) >= 0
      end
      __calls < 0 ? :looped : :broke
    end, nil, :looped)
  RUBY

  class << self
    def snippet(file, preludes, script, teardown = '')
      enter(file)
      code = preludes.map { |prelude| without_data(prelude) << "\n" }.join + format(LOOP.b, without_data(script))
      code += "Supercall.teardown = proc do\n#{without_data(teardown)}end\n" unless teardown.empty?
      TOPLEVEL_BINDING.eval(code.force_encoding('UTF-8'), file)
    rescue SyntaxError => e
      raise without_lines(e, file)
    end

    # A shape's code, which adds its own loop.
    def chain(file, code)
      enter(file)
      RubyVM::InstructionSequence.compile(code.dup.force_encoding('UTF-8'), file, file).eval
    rescue SyntaxError => e
      raise without_lines(e, file)
    end

    # One call runs all of the file.
    def program(file, text)
      code = compile(file, text)
      Supercall.add(0, ->(_receiver, calls, _turns) { calls.times { run(code) } && nil })
    end

    # As `ruby FILE` would.
    def compile(file, text)
      enter(file)
      RubyVM::InstructionSequence.compile(without_data(text).force_encoding('UTF-8'), file, file)
    rescue SyntaxError => e
      raise SyntaxError, "taken for a Ruby script: #{e.message.b}"
    end

    def run(code)
      code.eval
    rescue SystemExit => e
      raise "exited with status #{e.status}" unless e.success?
    end

    private

    # The code's line numbers are not the YAML file's.
    def without_lines(error, file)
      SyntaxError.new(error.message.b.gsub(/^#{Regexp.escape(file.b)}:\d+: /n, ''))
    end

    # DATA is the worker's own input until now. Assigning $0 itself would rename the process.
    def enter(file)
      drop_data
      TOPLEVEL_BINDING.eval('alias $0 $supercall_program; alias $PROGRAM_NAME $supercall_program')
      $PROGRAM_NAME = file.dup.force_encoding('UTF-8')
    end

    # What follows __END__ becomes DATA. That word ends the code only outside a heredoc or a string,
    # so only where all before it compiles.
    def without_data(text)
      code = text.b
      code.scan(/^__END__\r?(?:\n|\z)/n) do
        mark = Regexp.last_match
        next unless compiles?(mark.pre_match)

        define_data(mark.post_match)
        return mark.pre_match
      end
      code
    end

    def compiles?(code)
      RubyVM::InstructionSequence.compile(code.dup.force_encoding('UTF-8'))
    rescue SyntaxError
      false
    end

    def drop_data
      Object.send(:remove_const, :DATA) if Object.const_defined?(:DATA)
    end

    def define_data(text)
      require 'stringio'
      drop_data
      Object.const_set(:DATA, StringIO.new(text.force_encoding('UTF-8')))
    end
  end
end
