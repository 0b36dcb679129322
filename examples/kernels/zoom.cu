/* A blur along the rays from the middle, which is R pixels long at the sides.    gpublur in.png out.png
 * --kernel zoom.cu -r 30 */
__device__ Color filter(const Image &image, int x, int y) {
    const int steps = 1 + int(image.radius);
    const float step_x = (image.width - 1 - 2.0f * x) / image.width,
                step_y = (image.height - 1 - 2.0f * y) / image.width;
    Color sum = {};
    for (int i = 0; i < steps; i++)
        sum += image.sample(x + i * step_x, y + i * step_y);
    return sum / steps;
}
