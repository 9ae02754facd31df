/* SPDX-License-Identifier: GPL-2.0 */
typedef struct { float4 Planes[6]; float4 Eye; float2 Proj; float ZNear; uint HzbSize; } FView;
float3 QuatRotate(float4 Q, float3 V) { return V + 2.0f * cross(Q.xyz, cross(Q.xyz, V) + Q.w * V); }
__kernel void CS_CullClusters(__global const float4* Bounds, __global const char4* Cones, __global const float4* InstPos, __global const float4* InstRot,
    __global const float* Hzb, __global uint2* Visible, volatile __global uint* Counter, FView View, uint ClustersPerInstance, uint NumClusters)
{
    uint Id = get_global_id(0);
    if (Id >= NumClusters) return;
    uint Inst = Id / ClustersPerInstance;
    float4 B = Bounds[Id], Q = normalize(InstRot[Inst]);
    float3 C = QuatRotate(Q, B.xyz) + InstPos[Inst].xyz - View.Eye.xyz;
    float Radius = 0.2f + 0.25f * fabs(B.w);
    for (int i = 0; i < 6; i++)
        if (dot(View.Planes[i].xyz, C) + View.Planes[i].w < -Radius) return;
    float4 Cone = convert_float4(Cones[Id]) / 127.0f;
    if (dot(C, QuatRotate(Q, Cone.xyz)) >= fabs(Cone.w) * length(C) + Radius) return;
    if (C.z > Radius + View.ZNear)
    {
        float2 Lo = clamp((C.xy - Radius) * View.Proj / C.z * 0.5f + 0.5f, 0.0f, 0.9999f);
        float2 Hi = clamp((C.xy + Radius) * View.Proj / C.z * 0.5f + 0.5f, 0.0f, 0.9999f);
        float Extent = fmax(Hi.x - Lo.x, Hi.y - Lo.y) * View.HzbSize;
        int Mip = (int)ceil(log2(fmax(Extent, 1.0f)));
        uint Size = View.HzbSize, Offset = 0;
        for (; Mip > 0 && Size > 1; Mip--) { Offset += Size * Size; Size >>= 1; }
        uint2 A = convert_uint2(Lo * (float)Size), E = convert_uint2(Hi * (float)Size);
        __global const float* Level = Hzb + Offset;
        float Far = fmax(fmax(Level[A.y * Size + A.x], Level[A.y * Size + E.x]), fmax(Level[E.y * Size + A.x], Level[E.y * Size + E.x]));
        if (C.z - Radius > Far) return;
    }
    Visible[atomic_inc(Counter) % NumClusters] = (uint2)(Inst, Id);
}
