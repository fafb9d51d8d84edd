# The catalogue, in the format of docs/shapes.md. Here alone, `check` defaults to result == 1, and
# there are three more keys:
#   sharing        what depths have in common: nothing, a process (the default) or a hierarchy
#   level_frames   the Ruby methods that one level enters (default: 1)
#   bottom_frames  the same for the bottom (default: 1)
shapes:
  - name: zsuper
    description: bare super, with no arguments
    sharing: hierarchy

  - name: explicit
    description: super(x, y)
    bottom: class C0; def foo(x, y); y; end; end
    level: class C%{i} < C%{below}; def foo(x, y); super(x, y); end; end
    call: foo(2, 1)

  - name: optional
    description: bare super from a method with an optional argument
    bottom: class C0; def foo(x, y = 1); y; end; end
    level: class C%{i} < C%{below}; def foo(x, y = 1); super; end; end
    call: foo(2)
    sharing: hierarchy

  - name: splat
    description: bare super from a method that takes *args
    bottom: class C0; def foo(*args); args[1]; end; end
    level: class C%{i} < C%{below}; def foo(*args); super; end; end
    call: foo(2, 1)
    sharing: hierarchy

  - name: kwargs
    description: bare super from a method with keyword arguments
    bottom: class C0; def foo(x:, y:); y; end; end
    level: class C%{i} < C%{below}; def foo(x:, y:); super; end; end
    call: 'foo(x: 2, y: 1)'
    sharing: hierarchy

  - name: explicit-kwargs
    description: 'super(x: x, y: y)'
    bottom: class C0; def foo(x:, y:); y; end; end
    level: 'class C%{i} < C%{below}; def foo(x:, y:); super(x: x, y: y); end; end'
    call: 'foo(x: 2, y: 1)'

  - name: kwsplat
    description: bare super from a method that takes **opts
    bottom: class C0; def foo(**opts); opts[:y]; end; end
    level: class C%{i} < C%{below}; def foo(**opts); super; end; end
    call: 'foo(x: 2, y: 1)'
    sharing: hierarchy

  - name: splat-all
    description: super(*args, **opts, &block)
    bottom: class C0; def foo(x, y:); y; end; end
    level: class C%{i} < C%{below}; def foo(*args, **opts, &block); super(*args, **opts, &block); end; end
    call: 'foo(2, y: 1)'

  - name: ruby2-keywords
    description: super(*args) passes keywords on by ruby2_keywords
    required_ruby_version: '2.7'
    bottom: class C0; def foo(x, y:); y; end; end
    level: class C%{i} < C%{below}; ruby2_keywords def foo(*args); super(*args); end; end
    call: 'foo(2, y: 1)'

  - name: forward
    description: super(...) from a method that takes ...
    required_ruby_version: '2.7'
    bottom: class C0; def foo(x, y); y; end; end
    level: class C%{i} < C%{below}; def foo(...); super(...); end; end
    call: foo(2, 1)
    sharing: hierarchy

  - name: block
    description: bare super passes the caller's block on
    bottom: class C0; def foo; yield; end; end
    call: foo { 1 }

  - name: blockarg
    description: super(&block)
    bottom: class C0; def foo; yield; end; end
    level: class C%{i} < C%{below}; def foo(&block); super(&block); end; end
    call: foo { 1 }

  - name: block-literal
    description: super { }, with a new block at each level
    bottom: class C0; def foo; yield; end; end
    level: class C%{i} < C%{below}; def foo; super { 1 }; end; end
    call: foo { 1 }

  - name: include
    description: N modules included in one class
    bottom: class C0; def foo; 1; end; end; class Top < C0; end
    level: module M%{i}; def foo; super; end; end; Top.include M%{i}
    receiver: Top.new

  - name: prepend
    description: N modules prepended to one class
    level: module M%{i}; def foo; super; end; end; C0.prepend M%{i}
    receiver: C0.new

  - name: singleton
    description: one object extended with N modules
    bottom: class C0; def foo; 1; end; end; OBJECT = C0.new
    level: module M%{i}; def foo; super; end; end; OBJECT.extend M%{i}
    receiver: OBJECT

  - name: class-method
    description: super in class methods
    bottom: class C0; def self.foo; 1; end; end
    level: class C%{i} < C%{below}; def self.foo; super; end; end
    receiver: C%{n}

  - name: initialize
    description: new, through N initializers
    bottom: class C0; def initialize; end; end
    level: class C%{i} < C%{below}; def initialize; super; end; end
    receiver: C%{n}
    call: new
    check: result.instance_of?(receiver)
    sharing: hierarchy

  - name: initialize-kwargs
    description: new with keywords, through N initializers
    bottom: class C0; def initialize(x:, y:); end; end
    level: class C%{i} < C%{below}; def initialize(x:, y:); super; end; end
    receiver: C%{n}
    call: 'new(x: 2, y: 1)'
    check: result.instance_of?(receiver)

  - name: define-method
    description: super() in methods made by define_method
    level: class C%{i} < C%{below}; define_method(:foo) { super() }; end

  - name: in-block
    description: super inside a block that a Ruby method yields to
    bottom: class C0; def foo; 1; end; def once; yield; end; end
    level: class C%{i} < C%{below}; def foo; once { super }; end; end
    level_frames: 2

  - name: refinement
    description: one module refines each of N subclasses
    bottom: class C0; def foo; 1; end; end; module Refinements; end
    level: class C%{i} < C%{below}; end; module Refinements; refine(C%{i}) { def foo; super; end }; end
    scope: using Refinements
    sharing: nothing

  - name: gap
    description: a class without the method between each two levels
    level: class Gap%{i} < C%{below}; end; class C%{i} < Gap%{i}; def foo; super; end; end

  - name: polymorphic
    description: the same N modules included in 3 classes
    bottom: class C0; def foo; 1; end; end; CLASSES = Array.new(3) { Class.new(C0) }
    level: module M%{i}; def foo; super; end; end; CLASSES.each { |c| c.include M%{i} }
    receiver: CLASSES.map(&:new)
    receivers: 3
    sharing: nothing

  - name: megamorphic
    description: the same N modules included in 12 classes
    bottom: class C0; def foo; 1; end; end; CLASSES = Array.new(12) { Class.new(C0) }
    level: module M%{i}; def foo; super; end; end; CLASSES.each { |c| c.include M%{i} }
    receiver: CLASSES.map(&:new)
    receivers: 12

  - name: method-missing
    description: an undefined call, through N method_missing methods
    bottom: class C0; def method_missing(name, *args); 1; end; end
    level: class C%{i} < C%{below}; def method_missing(name, *args); super; end; end

  - name: respond-to-missing
    description: respond_to?, through N respond_to_missing? methods
    bottom: class C0; def respond_to_missing?(name, all); name == :foo; end; end
    level: class C%{i} < C%{below}; def respond_to_missing?(name, all); super; end; end
    call: respond_to?(:foo)
    check: result == true

  - name: defined-super
    description: super if defined?(super)
    level: class C%{i} < C%{below}; def foo; super if defined?(super); end; end

  - name: visibility
    description: each level only changes the inherited method's visibility
    level: class C%{i} < C%{below}; private :foo; public :foo; end
    level_frames: 0

  - name: aliased
    description: super in methods that are called by an alias
    bottom: class C0; def foo0; 1; end; end
    level: class C%{i} < C%{below}; def foo%{below}; super; end; alias foo%{i} foo%{below}; end
    call: foo%{n}

  - name: cfunc
    description: the chain ends in a C method, Kernel#itself
    bottom: class C0; end
    level: class C%{i} < C%{below}; def itself; super; end; end
    call: itself
    check: result.equal?(receiver)
    bottom_frames: 0

  - name: cfunc-args
    description: the chain ends in a C method with arguments, Array#fetch
    bottom: class C0 < Array; end
    level: class C%{i} < C%{below}; def fetch(x, y); super; end; end
    receiver: C%{n}[1]
    call: fetch(0, 2)
    bottom_frames: 0

  - name: attr
    description: the chain ends in an attr_reader
    bottom: class C0; attr_reader :foo; def initialize; @foo = 1; end; end
    bottom_frames: 0

  - name: attr-writer
    description: the chain ends in an attr_writer
    bottom: class C0; attr_accessor :foo; end
    level: class C%{i} < C%{below}; def foo=(x); super; end; end
    call: foo = 1
    check: receiver.foo == 1
    bottom_frames: 0

  - name: struct
    description: the chain ends in a Struct's reader
    bottom: C0 = Struct.new(:foo)
    receiver: C%{n}.new(1)
    bottom_frames: 0

  - name: direct
    description: 'control without super: fooN calls fooN-1'
    bottom: class C0; def foo0; 1; end; end
    level: class C0; def foo%{i}; foo%{below}; end; end
    receiver: C0.new
    call: foo%{n}

  - name: alias-chain
    description: 'control without super: each level aliases the old method and calls it'
    level: class C0; alias foo%{below} foo; def foo; foo%{below}; end; end
    receiver: C0.new
