// dxc -T rootsig_1_1 -E POST
#define POST "RootConstants(b0, num32BitConstants=4), DescriptorTable(SRV(t0, numDescriptors=2), UAV(u0, numDescriptors=2)), StaticSampler(s0)"
