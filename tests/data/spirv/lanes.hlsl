// Which lanes take part in a wave operation: before a break, after the loop, under a branch and in partitions.
// Four threads fit in one wave on every device.
// dxc lanes.cs.dxil: -T cs_6_5 -E main

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    uint bit = 1u << i, leaving = 0;
    [loop] for (uint round = 0;; ++round)
    {
        if (round == i / 2)
        {
            leaving = WaveActiveBitOr(bit);
            break;
        }
    }
    Out[i] = leaving;
    Out[4 + i] = WaveActiveBitOr(bit);

    uint others = 0;
    [branch] if (i != 1)
        others = WaveActiveBitOr(bit);
    Out[8 + i] = others;

    uint4 parity = WaveMatch(i & 1);
    Out[12 + i] = countbits(parity.x);
    Out[16 + i] = WaveMultiPrefixSum(i + 1, parity);
}
