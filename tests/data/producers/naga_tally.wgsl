// naga_tally.cs.dxil is from the DXIL back end of gogpu/naga, which gives atomics the ordering number 7.
var<workgroup> tally: atomic<u32>;
@group(0) @binding(0) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    result[lane] = atomicAdd(&tally, 1u);
}
