/* The mean of a square, as -f box gives it.    gpublur in.png out.png --kernel mean.cu -r 2 */
__device__ Color filter(const Image &image, int x, int y) {
    const int reach = int(image.radius);
    Color sum = {};
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            sum += image.at(x + dx, y + dy);
    return sum / float((2 * reach + 1) * (2 * reach + 1));
}
