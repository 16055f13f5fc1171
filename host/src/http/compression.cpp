#include "http/compression.hpp"

#include <howdah/handle.hpp>
#include <howdah/text.hpp>

#include <zlib.h>
#include <zstd.h>

#include <algorithm>

namespace howdah::host {
namespace {

/// This runs on an event loop, so the quickest level.
constexpr int level = 1;

class Gzip final : public Compressor {
public:
    Gzip() {
        constexpr int withGzipHeader = 16;
        if (deflateInit2(&stream_, level, Z_DEFLATED, MAX_WBITS + withGzipHeader, 8, Z_DEFAULT_STRATEGY) != Z_OK)
            throw std::bad_alloc();
    }
    Gzip(const Gzip&) = delete;
    Gzip& operator=(const Gzip&) = delete;
    ~Gzip() override { deflateEnd(&stream_); }

    std::string_view name() const override { return "gzip"; }

    std::string compress(std::string_view part, bool last) override {
        constexpr std::size_t flushSize = 64;
        std::string out(deflateBound(&stream_, part.size()) + flushSize, '\0');
        stream_.next_in = reinterpret_cast<const Bytef*>(part.data());
        stream_.avail_in = static_cast<uInt>(part.size());
        stream_.next_out = reinterpret_cast<Bytef*>(out.data());
        stream_.avail_out = static_cast<uInt>(out.size());
        deflate(&stream_, last ? Z_FINISH : Z_SYNC_FLUSH);
        if (stream_.avail_out == 0) throw std::runtime_error("gzip has outgrown its bound");
        out.resize(out.size() - stream_.avail_out);
        return out;
    }

private:
    z_stream stream_{};
};

class Zstd final : public Compressor {
public:
    Zstd() {
        if (!context_) throw std::bad_alloc();
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
    }

    std::string_view name() const override { return "zstd"; }

    std::string compress(std::string_view part, bool last) override {
        std::string out(ZSTD_compressBound(part.size()), '\0');
        ZSTD_inBuffer input{part.data(), part.size(), 0};
        ZSTD_outBuffer output{out.data(), out.size(), 0};
        if (ZSTD_compressStream2(context_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_flush) != 0) {
            throw std::runtime_error("zstd has outgrown its bound");
        }
        out.resize(output.pos);
        return out;
    }

private:
    Handle<ZSTD_CCtx, ZSTD_freeCCtx> context_{ZSTD_createCCtx()};
};

/// Zero if the coding is refused, or not named.
double weightOf(std::string_view coding, std::string_view acceptEncoding) {
    double ofAny = 0;
    for (const auto item : split(acceptEncoding, ",")) {
        const auto [name, parameter] = cut(item, ';');
        const double weight =
            parameter.empty() ? 1 : std::strtod(std::string(cut(parameter, '=').second).c_str(), nullptr);
        if (equalsIgnoringCase(trim(name), coding)) return weight;
        if (trim(name) == "*" && coding == "gzip") ofAny = weight;
    }
    return ofAny;
}

}  // namespace

std::unique_ptr<Compressor> Compressor::acceptedBy(std::string_view acceptEncoding) {
    const double zstd = weightOf("zstd", acceptEncoding);
    const double gzip = weightOf("gzip", acceptEncoding);
    if (zstd > 0 && zstd >= gzip) return std::make_unique<Zstd>();
    return gzip > 0 ? std::make_unique<Gzip>() : nullptr;
}

bool isCompressible(const Response& response) {
    const auto type = lower(trim(cut(response.contentType, ';').first));
    // An idle stream of events would hold a compressor's memory.
    const bool text =
        (type.starts_with("text/") && type != "text/event-stream") || type.ends_with("json") || type.ends_with("xml");
    // The size of a compressed secret tells something about it.
    return text && std::ranges::none_of(response.headers, [](const Header& header) {
               const bool guarded = header.value.find("no-store") != std::string::npos ||
                                    header.value.find("no-transform") != std::string::npos;
               return equalsIgnoringCase(header.name, "Content-Encoding") ||
                      (guarded && equalsIgnoringCase(header.name, "Cache-Control"));
           });
}

}  // namespace howdah::host
