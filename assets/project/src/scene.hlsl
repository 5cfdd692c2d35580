// dxc -T rootsig_1_1 -E SCENE
#define SCENE "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), CBV(b1), SRV(t0), DescriptorTable(SRV(t0, space=1, numDescriptors=unbounded)), StaticSampler(s0)"
