#include "call/result_writer.hpp"

#include "errors/errors.hpp"
#include "values/literal_reader.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

namespace howdah::host {
namespace {

/// Until this much is written, a failure can still get a response of its own.
constexpr std::size_t drainSize = std::size_t{256} << 10U;
constexpr std::size_t mostNotices = 100;
constexpr std::size_t longestNotice = 8192;

Content formOf(const Call& call) {
    const Content content = call.routine.plan->content();
    return !call.plain && (content == Content::text || content == Content::bytes) ? Content::json : content;
}

std::string_view newLineOf(const RawFormat& raw) {
    if (raw.newLine) return *raw.newLine;
    return raw.separator.empty() ? "" : "\n";
}

}  // namespace

ResultWriter::ResultWriter(Call& call)
    : call_(call), plan_(*call.routine.plan), out_(call.output), start_(out_.size()), content_(formOf(call)) {}

bool ResultWriter::take(std::size_t step, PGresult* result, bool last) {
    const Step& described = call_.routine.steps[step];
    if (isCopy(result)) {
        refusal_ = Refusal::copy;
        return false;
    }
    if (last) commandTag_ = PQcmdStatus(result);
    if (described.skipped || content_ == Content::nothing) return true;
    if (PQntuples(result) == 1 && !awaits(step, PQresultMemorySize(result))) return false;
    const RowFormat& format = plan_.format(step);
    try {
        Appender out(out_);
        if (!std::exchange(progress_.inStep, true)) {
            if (described.result.row != Result::Row::none && !format.matches(result)) throw ShapeChanged();
            beginStep(out, described, format);
        }
        const int count = described.result.row == Result::Row::none ? 0 : PQntuples(result);
        for (int row = 0; row < count && (progress_.rows == 0 || !described.result.single); ++row) {
            writeRow(out, described, format, result, row);
            ++progress_.rows;
            ++progress_.rowsSinceDrain;
        }
        if (last) endStep(out, described, result);
    } catch (const ShapeChanged&) {
        refusal_ = Refusal::shapeChanged;
    }
    if (!drained_ && out_.size() - start_ > call_.conduct.maxResultSize) refusal_ = Refusal::tooLarge;
    return refusal_ == Refusal::none;
}

void ResultWriter::beginStep(Appender& out, const Step& step, const RowFormat& format) {
    progress_.rows = 0;
    if (call_.routine.keyed) {
        out += progress_.members++ == 0 ? '{' : ',';
        json::appendString(out, step.key);
        out += ':';
    }
    if (content_ == Content::raw && call_.routine.raw.columnNames) format.appendRawHeader(out, call_.routine.raw);
    if (content_ == Content::json && step.result.row != Result::Row::none && step.result.isList()) out += '[';
}

void ResultWriter::writeRow(Appender& out, const Step& step, const RowFormat& format, const PGresult* result, int row) {
    const bool alone = !step.result.isList() && !call_.routine.keyed;
    if (alone && step.result.row == Result::Row::value && PQgetisnull(result, row, 0) == 1) {
        progress_.null = true;
        return;
    }
    switch (content_) {
    case Content::raw:
        if (progress_.rows > 0 || call_.routine.raw.columnNames) out += newLineOf(call_.routine.raw);
        format.appendRaw(out, result, row, call_.routine.raw);
        break;
    case Content::text:
        out += cell(result, row, 0);
        break;
    case Content::bytes:
        if (PQgetisnull(result, row, 0) == 0) appendBytes(out, cell(result, row, 0));
        break;
    default:
        if (progress_.rows > 0) out += ',';
        format.appendJson(out, result, row);
    }
}

void ResultWriter::endStep(Appender& out, const Step& step, PGresult* result) {
    progress_.inStep = false;
    if (step.result.row == Result::Row::none) {
        const std::string_view affected = PQcmdTuples(result);
        out += affected.empty() ? "-1" : affected;
    } else if (step.result.isList()) {
        if (content_ == Content::json) out += ']';
    } else if (progress_.rows == 0 && call_.routine.keyed) {
        out += "null";
    } else if (progress_.rows == 0) {
        progress_.null = true;
    }
}

Outcome::Kind ResultWriter::finish() {
    if (call_.routine.keyed) out_ += progress_.members == 0 ? "{}" : "}";
    return progress_.null && out_.size() == start_ ? Outcome::Kind::null : Outcome::Kind::written;
}

void ResultWriter::notice(const ServerMessage& message) {
    if (call_.conduct.listener != nullptr) {
        unheard_.push_back(
            {message.severity, message.text, message.detail, message.hint, message.sqlState, message.raised});
        // A batch cannot pass notices on as they come.
        plan_.reputation().failed();
    }
    if (notices_.size() == mostNotices) notices_.push_back({"NOTICE", "Further notices are left out."});
    if (notices_.size() > mostNotices) return;
    const auto kept = [](const std::string& text) { return excerpt(text, longestNotice); };
    notices_.push_back({message.severity, kept(message.text), kept(message.detail), kept(message.hint),
                        message.sqlState, message.raised});
}

bool ResultWriter::awaits(std::size_t step, std::size_t bytes) {
    // The count is rough, so only a row that is far past the cap is refused without being written.
    const bool written = !call_.routine.steps[step].skipped && content_ != Content::nothing;
    if (!written || bytes <= drainSize || bytes / 2 <= call_.conduct.maxResultSize) return true;
    refusal_ = Refusal::tooLarge;
    return false;
}

Failure ResultWriter::explainRefusal(const Ending& ending) const {
    if (refusal_ != Refusal::tooLarge && refusal_ != Refusal::copy) return std::nullopt;
    Error error = resultTooLarge(call_.conduct.maxResultSize);
    if (refusal_ == Refusal::copy) {
        error.cause = "COPY to or from the client cannot be served.";
        error.fix = "Use SELECT or INSERT.";
    }
    noteEffect(error, ending.effect);
    return error;
}

bool ResultWriter::restart() {
    if (drained_) return false;
    out_.resize(start_);
    progress_ = {};
    refusal_ = Refusal::none;
    notices_.clear();
    unheard_.clear();
    return true;
}

bool ResultWriter::outputIsFull() const {
    // Between steps there may be nothing left to write, and the end of a result must wait for the commit.
    if (!call_.drain || !progress_.inStep) return false;
    const auto rows = plan_.policy().bufferRows;
    return out_.size() >= drainSize || (rows > 0 && progress_.rowsSinceDrain >= rows);
}

Task<bool> ResultWriter::drain() {
    const bool wanted = co_await tellListener();
    if (!wanted || !outputIsFull()) co_return wanted;
    drained_ = true;
    progress_.rowsSinceDrain = 0;
    co_return co_await call_.drain();
}

Task<bool> ResultWriter::tellListener() {
    const auto notices = std::exchange(unheard_, {});
    if (notices.empty()) co_return true;
    co_return co_await call_.conduct.listener->hear(notices);
}

}  // namespace howdah::host
