# frozen_string_literal: true

# Evaluated in a worker. Its value says what this Ruby is and has, as NUL-separated names and values.
begin
  require 'rbconfig'
  config = RbConfig::CONFIG
rescue LoadError
  config = {} # miniruby, or a build that is not installed
end

def self.read(path)
  File.exist?(path) ? File.binread(path, 8192).to_s : ''
end

compiler = config['MJIT_CC'].to_s.split.first.to_s
variables = Supercall::ENVIRONMENT.map { |name, value| ["$#{name}", value.byteslice(0, 4096)] }.to_h
folders = compiler.include?('/') ? [''] : ENV.fetch('PATH', '').split(':')

{
  description: RUBY_DESCRIPTION,
  version: RUBY_VERSION,
  jits: Supercall::JITS.reject { |name| config["#{name}_SUPPORT"] == 'no' }.join(' ').downcase,
  arguments: Supercall::COMMAND[1..-2].to_a.join("\n"),
  missing_compiler: folders.any? { |dir| File.executable?(File.join(dir, compiler)) } ? '' : compiler,
  build_options: config.values_at('optflags', 'CFLAGS', 'cppflags', 'CPPFLAGS', 'configure_args').join(' '),
  jit_builds: config.values_at('YJIT_SUPPORT', 'ZJIT_SUPPORT', 'RJIT_SUPPORT').join(' '),
  compiler: (config['CC_VERSION_MESSAGE'].to_s.lines.first || config['CC']).to_s.chomp,
  compiler_flags: config.values_at('CFLAGS', 'CPPFLAGS').join(' '),
  hostname: read('/proc/sys/kernel/hostname').chomp,
  kernel: read('/proc/sys/kernel/osrelease').chomp,
  cpu: read('/proc/cpuinfo')[/^model name\s*: (.*)/, 1]
}.merge(variables).flat_map { |name, value| [name.to_s.b, value.to_s.b] }.join("\0")
