AllCops:
  TargetRubyVersion: 2.5
  NewCops: enable
  SuggestExtensions: false

# The worker keeps its hot path in few methods on purpose; its opening comment says why.
Metrics:
  Exclude: [generators/ruby/worker.rb]

# The worker reports a script's stack overflow or `exit` like any other exception.
Lint/RescueException:
  Exclude: [generators/ruby/worker.rb]

# A user's script may replace $stdin, and the worker must not load the English library.
Style/GlobalStdStream:
  Exclude: [generators/ruby/worker.rb]
Style/SpecialGlobalVars:
  Exclude: [generators/ruby/worker.rb]

# The worker's tables are filled as it runs.
Style/MutableConstant:
  Exclude: [generators/ruby/worker.rb]
