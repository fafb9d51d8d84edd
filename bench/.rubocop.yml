inherit_from: ../.rubocop.yml

# The benchmarks run on Ruby 4.0.
AllCops:
  TargetRubyVersion: 3.1
