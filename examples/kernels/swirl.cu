/* Twists the middle of the picture.    gpublur in.png out.png --kernel swirl.cu -D TURNS=1.5 */
#ifndef TURNS
#define TURNS 0.5f
#endif

__device__ Color filter(const Image &image, int x, int y) {
    const float middle_x = (image.width - 1) / 2.0f, middle_y = (image.height - 1) / 2.0f;
    const float dx = x - middle_x, dy = y - middle_y;
    const float nearness = fmaxf(1 - 2 * hypotf(dx, dy) / min(image.width, image.height), 0);
    const float angle = 6.2831853f * TURNS * nearness * nearness;
    return image.sample(middle_x + dx * cosf(angle) - dy * sinf(angle),
                        middle_y + dx * sinf(angle) + dy * cosf(angle));
}
