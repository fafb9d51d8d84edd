# frozen_string_literal: true

# Evaluated in a worker. Its value is a digest of the interpreter and its libruby, because an
# uncommitted patch has the same RUBY_DESCRIPTION as the commit under it.
begin
  require 'digest/sha2'
  require 'rbconfig'

  files = if File.exist?('/proc/self/maps')
            ['/proc/self/exe', *File.binread('/proc/self/maps').scan(%r{ (/.*/libruby[^/\n]*)$}).flatten.uniq]
          else
            [RbConfig.ruby, File.join(RbConfig::CONFIG['libdir'], RbConfig::CONFIG['LIBRUBY'])]
          end
  digest = Digest::SHA256.new
  files.each { |file| digest.file(file) if File.exist?(file) }
  "sha256:#{digest.hexdigest}"
rescue LoadError
  '' # miniruby has no libraries, so its cells are never pooled
end
