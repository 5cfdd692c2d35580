// An export that calls another, which is declared before it.
// dxc callee_first.lib.dxil: -T lib_6_3
[noinline] export float inner(float x) { return sin(x) * x; }
export float outer(float x) { return inner(x) + 1; }
