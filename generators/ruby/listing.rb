# frozen_string_literal: true

# Evaluated in a worker. Given a program whose value is a loop method and its receiver, it traces one
# turn of the loop and lists the bytecode that was entered. results/profile/instruction_counts.hpp
# describes the text.
bodies = {}
index = lambda do |code|
  place = [code[8], code[9] == :block ? :block : code[5].to_sym]
  lines = code[13].select { |it| it.is_a?(Array) || it.to_s.start_with?('label_') }.map do |name, *operands|
    next "label #{name}" if name.to_s.start_with?('label_')

    operands.each { |it| index.call(it) if it.is_a?(Array) && it[0].to_s.start_with?('YARVInstructionSequence') }
    call = operands.find { |it| it.is_a?(Hash) && it.key?(:orig_argc) }
    details = call ? [call[:mid] || 'super', call[:orig_argc]] : operands.grep(Symbol).grep(/\Alabel_/)
    ['do', name, *details].join(' ')
  end
  body = ["code #{place[1]} #{code[11][:lead_num].to_i} #{Array(code[11][:opt]).join(' ')}", *lines].join("\n")
  bodies[place] = bodies.fetch(place, body) == body ? body : 'ambiguous'
end

list = lambda do |frames|
  numbers = {}
  kinds = frames.map { |frame| numbers[frame.drop(1)] ||= numbers.size }
  entries = Hash.new(0)
  frames.zip(kinds) { |(caller), kind| entries[[caller ? kinds[caller] : -1, kind]] += 1 }
  [*numbers.keys.map(&:first), *entries.map { |pair, count| "enter #{pair.join(' ')} #{count}" }].join("\n")
end

lambda do |source, file|
  program = RubyVM::InstructionSequence.compile(source.dup.force_encoding('UTF-8'), '(chain)', file)
  index.call(program.to_a)
  runner, receiver = program.eval
  # Each is its caller's place, its body, and the names of what it enters.
  frames = []
  stack = [nil]
  trace = TracePoint.new(:call, :b_call, :return, :b_return) do |event|
    next if event.defined_class == TracePoint
    next stack.pop if event.event.to_s.end_with?('return')

    name = event.event == :call ? event.method_id : :block
    body = event.path == '(chain)' ? bodies[[event.lineno, name]] : 'foreign'
    # A method made by define_method has no code but its block, which is reported next.
    next stack.push(stack.last) unless body

    frames[stack.last][2] |= [name] if stack.last
    stack.push(frames.push([stack.last, body, []]).size - 1)
  end
  trace.enable
  runner.call(receiver, 1, 0)
  trace.disable
  list.call(frames)
end
