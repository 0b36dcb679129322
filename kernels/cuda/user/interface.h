/* What a user's filter sees. docs/kernels.md describes it, and programs rely on it as they do on gpublur.h.
 */
#ifndef GB_KERNELS_CUDA_USER_INTERFACE_H
#define GB_KERNELS_CUDA_USER_INTERFACE_H

/* Our own names stay out of the user's way. */
namespace gb {
#include "cuda/common.h"
}

/* NVRTC has no system headers, and these are what people would include them for. */
#ifdef __CUDACC_RTC__
#pragma nv_diag_error 940 /* a function that returns nothing */
#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7f800000)
#define FLT_MAX 3.402823466e38F
#define INT_MAX 2147483647
typedef unsigned char uint8_t;
typedef unsigned uint32_t;
#endif

struct Color {
    float r, g, b, a;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it makes definitions */
#define GB_COLOR_OPERATOR(op)                                                                                \
    GB_INLINE Color operator op(Color x, Color y) {                                                          \
        return {x.r op y.r, x.g op y.g, x.b op y.b, x.a op y.a};                                             \
    }                                                                                                        \
    GB_INLINE Color operator op(Color x, float y) {                                                          \
        return x op Color{y, y, y, y};                                                                       \
    }                                                                                                        \
    GB_INLINE Color operator op(float x, Color y) {                                                          \
        return Color{x, x, x, x} op y;                                                                       \
    }                                                                                                        \
    template <class Other>                                                                                   \
    GB_INLINE Color &operator op##=(Color &x, Other y) {                                                     \
        return x = x op y;                                                                                   \
    }

GB_COLOR_OPERATOR(+)
GB_COLOR_OPERATOR(-)
GB_COLOR_OPERATOR(*)
GB_COLOR_OPERATOR(/)
/* NOLINTEND(bugprone-macro-parentheses) */

GB_INLINE Color operator-(Color color) {
    return color * -1;
}

class Image {
  public:
    int width, height;
    float radius;

    GB_MEMBER explicit Image(const gb::gb_stage_args &args)
        : width(args.source.width), height(args.source_height), radius(args.parameters.values[0]),
          window(args.source.window), channels(args.source.encoding.channels),
          edge(args.parameters.options[0]), edge_y(args.parameters.options[1]),
          full(args.parameters.values[1]) {
    }

    template <class X, class Y>
    GB_MEMBER Color at(X x, Y y) const {
        static_assert(X(0.5) == 0 && Y(0.5) == 0, "at() takes whole numbers; use sample() between pixels");
        const int column = gb::gb_edge_source(x, width, edge), row = gb::gb_edge_source(y, height, edge_y);
        if (column == gb::GB_OUTSIDE || row == gb::GB_OUTSIDE)
            return {0, 0, 0, float(channels % 2)};
        const float *pixel = reinterpret_cast<const float *>(gb::gb_window_row(&window, row)) +
                             gb::gb_int64(column) * channels;
        const int step = channels >= 3;
        return Color{pixel[0], pixel[step], pixel[step + step], channels % 2 ? full : pixel[channels - 1]} /
               full;
    }

    GB_MEMBER Color sample(float x, float y) const {
        const int left = whole_part(x), top = whole_part(y);
        const auto along_row = [&](int row) {
            return at(left, row) + (at(left + 1, row) - at(left, row)) * (x - float(left));
        };
        const Color upper = along_row(top);
        return upper + (along_row(top + 1) - upper) * (y - float(top));
    }

  private:
    gb::gb_window window;
    int channels, edge, edge_y;
    float full;

    GB_INLINE int whole_part(float value) {
        const int whole = int(__builtin_fminf(__builtin_fmaxf(value, -1e9F), 1e9F));
        return whole - (float(whole) > value);
    }
};

__device__ Color filter(const Image &image, int x, int y);

#endif
