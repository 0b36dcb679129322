/* A JPEG's layout and tables, from libjpeg's structs to the kernels'. */
#ifndef GB_TOOL_FORMATS_JPEG_GPU_TABLES_H
#define GB_TOOL_FORMATS_JPEG_GPU_TABLES_H

#include "cuda/jpeg/codec_args.h"
#include "tool/formats/jpeg/errors.h"

/* Each is false for a file that the kernels cannot do. */

/* For a decompressor that has read the header. */
bool gb_jpeg_describe_input(gb_jpeg_frame *frame, gb_jpeg_tables *tables, j_decompress_ptr info);

/* For a compressor that has its settings, but perhaps not the picture's size. */
bool gb_jpeg_describe_output(gb_jpeg_frame *frame, gb_jpeg_tables *tables, j_compress_ptr info, int width,
                             int height);

#endif
