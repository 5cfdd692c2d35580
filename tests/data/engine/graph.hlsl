// dxc graph.good.dxil: -T lib_6_8 -DGOOD=1
// dxc graph.recursion.dxil: -T lib_6_8 -DRECURSION=1 -Vd
// dxc graph.cycle.dxil: -T lib_6_8 -DCYCLE=1 -Vd
// dxc graph.depth.dxil: -T lib_6_8 -DDEPTH=1
// dxc graph.layout.dxil: -T lib_6_8 -DLAYOUT=1
// dxc graph.limit.dxil: -T lib_6_8 -DLIMIT=1 -Vd
// dxc graph.array.dxil: -T lib_6_8 -DARRAY=1
// dxc graph.asks.dxil: -T lib_6_8 -DASKS=1
// dxc graph.sharing.dxil: -T lib_6_8 -DSHARING=1
// dxc graph.sparse.dxil: -T lib_6_8 -DSPARSE=1
#ifndef SPARSE
#define SPARSE 0
#endif
#ifndef ASKS
#define ASKS 0
#endif
#ifndef DEPTH
#define DEPTH 0
#endif
#ifndef LIMIT
#define LIMIT 0
#endif
#if SPARSE
#define OPTIONAL [AllowSparseNodes]
#else
#define OPTIONAL
#endif
struct Job { uint id; uint size; };
struct Floats { float id; float size; };
RWByteAddressBuffer Out : register(u1);

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(4, 1, 1)] [NodeIsProgramEntry]
void Start([MaxRecords(2)] NodeOutput<Job> Work, [MaxRecords(2)] [NodeArraySize(2 + SPARSE)] OPTIONAL NodeOutputArray<Job> Leaf)
{
    GroupNodeOutputRecords<Job> jobs = Work.GetGroupNodeOutputRecords(2 + ASKS);
    jobs[0].id = 1;
    jobs.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")]
#if !RECURSION
[NodeMaxRecursionDepth(DEPTH ? 31 : 3)]
#endif
void Work(ThreadNodeInputRecord<Job> job, [MaxRecords(LIMIT ? 8 : 1)] NodeOutput<Job> Work, [MaxRecords(1)] NodeOutput<Job> Last)
{
    ThreadNodeOutputRecords<Job> next = Last.GetThreadNodeOutputRecords(1);
    next.Get().size = job.Get().id;
    next.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")]
#if LAYOUT
void Last(ThreadNodeInputRecord<Floats> job)
#elif CYCLE
void Last(ThreadNodeInputRecord<Job> job, [MaxRecords(1)] NodeOutput<Job> Start)
#else
void Last(ThreadNodeInputRecord<Job> job)
#endif
{
    Out.Store(0, job.Get().size);
}

[Shader("node")] [NodeLaunch("thread")] [NodeID("Leaf", 0)] void Leaf0(ThreadNodeInputRecord<Job> job) { Out.Store(4, 0); }
#if ARRAY
[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)] [NodeID("Leaf", 1)]
void Leaf1([MaxRecords(1)] GroupNodeInputRecords<Job> job) { Out.Store(4, 1); }
#else
[Shader("node")] [NodeLaunch("thread")] [NodeID("Leaf", 1)] void Leaf1(ThreadNodeInputRecord<Job> job) { Out.Store(4, 1); }
#endif
#if SHARING
[Shader("node")] [NodeLaunch("thread")] [NodeShareInputOf("Work")] void Spy(ThreadNodeInputRecord<Job> job) { Out.Store(8, 1); }
#endif
