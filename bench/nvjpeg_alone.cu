/* Prints how many times a second nvJPEG decodes and encodes one file, with no filter and no file system.
 * It is given its best case: batches, on many threads, and the hardware decoder if that is asked for.
 *
 * usage: nvjpeg_alone FILE THREADS BATCH ROUNDS hardware|hybrid */
#include <nvjpeg.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <thread>
#include <vector>

#define MUST(call) exit_unless_zero(int(call), #call)

static void exit_unless_zero(int status, const char *call) {
    if (status == 0)
        return;
    std::cerr << call << " failed with " << status << '\n';
    std::_Exit(1);
}

struct Photo {
    unsigned char *bytes; /* pinned */
    size_t size;
    int widths[NVJPEG_MAX_COMPONENT], heights[NVJPEG_MAX_COMPONENT];
    nvjpegChromaSubsampling_t sampling;

    Photo(nvjpegHandle_t library, const char *path) {
        std::ifstream stream(path, std::ios::binary);
        const std::vector<char> file{std::istreambuf_iterator<char>(stream), {}};
        int components;
        size = file.size();
        MUST(cudaMallocHost(&bytes, size));
        std::copy(file.begin(), file.end(), bytes);
        MUST(nvjpegGetImageInfo(library, bytes, size, &components, &sampling, widths, heights));
    }
};

class Transcoder {
  public:
    Transcoder(nvjpegHandle_t library, const Photo &photo, int batch)
        : library(library), photo(photo), files(batch, photo.bytes), sizes(batch, photo.size), images(batch),
          room(size_t(photo.widths[0]) * photo.heights[0] * 3) {
        MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        MUST(cudaMallocHost(&output, room));
        for (nvjpegImage_t &image : images) {
            image.pitch[0] = size_t(photo.widths[0]) * 3;
            MUST(cudaMalloc(&image.channel[0], room));
        }
        MUST(nvjpegJpegStateCreate(library, &decoder));
        MUST(nvjpegDecodeBatchedInitialize(library, decoder, batch, 1, NVJPEG_OUTPUT_RGBI));
        MUST(nvjpegEncoderStateCreate(library, &encoder, stream));
        MUST(nvjpegEncoderParamsCreate(library, &settings, stream));
        MUST(nvjpegEncoderParamsSetSamplingFactors(settings, photo.sampling, stream));
        MUST(nvjpegEncoderParamsSetQuality(settings, 90, stream));
    }

    void run_batch() {
        MUST(nvjpegDecodeBatched(library, decoder, files.data(), sizes.data(), images.data(), stream));
        for (const nvjpegImage_t &image : images) {
            size_t size = room;
            MUST(nvjpegEncodeImage(library, encoder, settings, &image, NVJPEG_INPUT_RGBI, photo.widths[0],
                                   photo.heights[0], stream));
            MUST(nvjpegEncodeRetrieveBitstream(library, encoder, output, &size, stream));
        }
        MUST(cudaStreamSynchronize(stream));
    }

  private:
    nvjpegHandle_t library;
    const Photo &photo;
    std::vector<const unsigned char *> files;
    std::vector<size_t> sizes;
    std::vector<nvjpegImage_t> images;
    size_t room;
    unsigned char *output;
    cudaStream_t stream;
    nvjpegJpegState_t decoder;
    nvjpegEncoderState_t encoder;
    nvjpegEncoderParams_t settings;
};

static double seconds_for(std::vector<Transcoder> &transcoders, int rounds) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> threads;
    for (Transcoder &transcoder : transcoders)
        threads.emplace_back([&transcoder, rounds] {
            MUST(cudaSetDevice(0)); /* the hardware decoder needs a current context */
            for (int i = 0; i < rounds; i++)
                transcoder.run_batch();
        });
    for (std::thread &thread : threads)
        thread.join();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv) {
    if (argc != 6)
        return 2;
    const int threads = std::stoi(argv[2]), batch = std::stoi(argv[3]), rounds = std::stoi(argv[4]);
    nvjpegHandle_t library;
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    const bool in_hardware = std::string(argv[5]) == "hardware";
    MUST(nvjpegCreateEx(in_hardware ? NVJPEG_BACKEND_HARDWARE : NVJPEG_BACKEND_GPU_HYBRID, nullptr, nullptr,
                        0, &library));
    const Photo photo(library, argv[1]);
    std::vector<Transcoder> transcoders;
    for (int i = 0; i < threads; i++)
        transcoders.emplace_back(library, photo, batch);
    seconds_for(transcoders, 1); /* the first round allocates */
    std::cout << threads * batch * rounds / seconds_for(transcoders, rounds) << '\n';
}
