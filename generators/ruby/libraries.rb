# frozen_string_literal: true

# Evaluated in a job's worker. Its value is a digest of the files that were required. Their paths
# are left out, so that two checkouts of the same code are equal.
files = $LOADED_FEATURES.select { |file| file.start_with?('/') && File.file?(file) }
begin
  require 'digest/sha2'
  "sha256:#{Digest::SHA256.hexdigest(files.map { |file| Digest::SHA256.file(file).hexdigest }.sort.join)}"
rescue LoadError, SystemCallError
  ''
end
