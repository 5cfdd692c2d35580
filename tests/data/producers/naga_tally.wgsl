// naga_tally.cs.dxil is from the DXIL back end of gogpu/naga, which gives atomics the ordering number 7,
// and writes a compare-exchange in the short form of older LLVM.
var<workgroup> tally: atomic<u32>;
@group(0) @binding(0) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    result[lane] = atomicAdd(&tally, 1u);
    result[8u + lane] = atomicCompareExchangeWeak(&tally, 8u, 9u).old_value;
}
