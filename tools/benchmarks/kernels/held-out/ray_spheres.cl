/* SPDX-License-Identifier: GPL-2.0 */
/* Ray-traces a list of spheres, with diffuse shading and a shadow ray. */
typedef struct { float3 origin, dir; } Ray;

static float hit_sphere(Ray ray, float4 sphere)
{
    float3 to = sphere.xyz - ray.origin;
    float radius = 0.5f + 0.04f * sphere.w, along = dot(to, ray.dir);
    float disc = along * along - dot(to, to) + radius * radius;
    return disc < 0.0f ? -1.0f : along - sqrt(disc);
}

__kernel void ray_spheres(__global const float4 *spheres, int count, __global float *shade, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    Ray eye = {(float3)(0.0f, 0.0f, -16.0f), normalize((float3)(x - 0.5f * width, y - 0.5f * height, 1.2f * width))};
    float nearest = INFINITY, light = 0.1f;
    int which = -1;
    for (int i = 0; i < count; i++) {
        float t = hit_sphere(eye, spheres[i]);
        if (t > 0.0f && t < nearest) {
            nearest = t;
            which = i;
        }
    }
    if (which >= 0) {
        Ray sun = {eye.origin + nearest * eye.dir, (float3)(0.48f, 0.6f, -0.64f)};
        light += fmax(dot(normalize(sun.origin - spheres[which].xyz), sun.dir), 0.0f);
        for (int i = 0; i < count; i++) {
            if (i != which && hit_sphere(sun, spheres[i]) > 0.0f) {
                light = 0.1f;
                break;
            }
        }
    }
    shade[y * width + x] = light;
}
