/* SPDX-License-Identifier: GPL-2.0 */
typedef struct { float4 Real, Dual; } FDualQuat;
float3 QuatRotate(float4 Q, float3 V) { return V + 2.0f * cross(Q.xyz, cross(Q.xyz, V) + Q.w * V); }
uint PackNormal(float3 N)
{
    uint3 U = convert_uint3_sat_rte(N * 511.5f + 511.5f);
    return U.x | (U.y << 10) | (U.z << 20);
}
__kernel void CS_SkinDualQuat(__global const float* Positions, __global const char4* Tangents, __global const uchar* BoneIndices, __global const uchar* BoneWeights,
    __global const FDualQuat* Palette, __global const half* MorphDeltas, __global const float* MorphWeights, __global float* OutPositions, __global uint2* OutTangents,
    uint NumVertices, uint NumBones, uint NumMorphs)
{
    uint V = get_global_id(0), Actor = get_global_id(1);
    if (V >= NumVertices) return;
    float3 P = vload3(V, Positions);
    for (uint m = 0; m < NumMorphs; m++)
    {
        float W = MorphWeights[Actor * NumMorphs + m];
        if (W > 0.01f) P += W * vload_half4(m * NumVertices + V, MorphDeltas).xyz;
    }
    __global const FDualQuat* Bones = Palette + Actor * NumBones;
    FDualQuat Blend = { (float4)(0.0f), (float4)(0.0f) };
    float4 Pivot = Bones[BoneIndices[V * INFLUENCES]].Real;
    for (int i = 0; i < INFLUENCES; i++)
    {
        FDualQuat B = Bones[BoneIndices[V * INFLUENCES + i]];
        float W = copysign(BoneWeights[V * INFLUENCES + i] * (1.0f / 255.0f), dot(Pivot, B.Real));
        Blend.Real += W * B.Real;
        Blend.Dual += W * B.Dual;
    }
    float Inv = rsqrt(dot(Blend.Real, Blend.Real));
    float4 R = Blend.Real * Inv, T = Blend.Dual * Inv;
    vstore3(QuatRotate(R, P) + 2.0f * (R.w * T.xyz - T.w * R.xyz + cross(R.xyz, T.xyz)), Actor * NumVertices + V, OutPositions);
    float3 TX = fast_normalize(QuatRotate(R, convert_float4(Tangents[2 * V]).xyz));
    float3 TZ = fast_normalize(QuatRotate(R, convert_float4(Tangents[2 * V + 1]).xyz));
    OutTangents[Actor * NumVertices + V] = (uint2)(PackNormal(TX), PackNormal(TZ));
}
