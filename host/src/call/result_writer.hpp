#pragma once

#include "db/job.hpp"
#include "plan/plan.hpp"

#include <howdah/call.hpp>

namespace howdah::host {

/// Writes a call's result into its output as the rows arrive.
class ResultWriter final : public RowSink {
public:
    enum class Refusal { none, shapeChanged, tooLarge, copy };

    explicit ResultWriter(Call& call);

    bool take(std::size_t step, PGresult* result, bool last) override;
    void notice(const ServerMessage& message) override;
    bool awaits(std::size_t step, std::size_t bytes) override;
    bool restart() override;
    bool full() const override { return hasUnheard() || outputIsFull(); }
    Task<bool> drain() override;

    /// Ends the result, once the job is done.
    Outcome::Kind finish();
    bool drained() const { return drained_; }
    Refusal refusal() const { return refusal_; }
    /// The error for a job that it has stopped, unless the cause is the result's shape.
    Failure explainRefusal(const Ending& ending) const;
    const std::string& commandTag() const { return commandTag_; }
    bool hasUnheard() const { return !unheard_.empty(); }
    /// Passes on the notices that the call's listener has not heard. False if it wants the call abandoned.
    Task<bool> tellListener();
    std::vector<Notice> takeNotices() { return std::exchange(notices_, {}); }

private:
    bool outputIsFull() const;
    void beginStep(Appender& out, const Step& step, const RowFormat& format);
    void writeRow(Appender& out, const Step& step, const RowFormat& format, const PGresult* result, int row);
    void endStep(Appender& out, const Step& step, PGresult* result);

    Call& call_;
    const Plan& plan_;
    std::string& out_;
    /// Where the result starts in the output.
    std::size_t start_;
    Content content_;

    struct Progress {
        bool inStep = false;
        std::size_t rows = 0;
        std::size_t rowsSinceDrain = 0;
        std::size_t members = 0;
        bool null = false;
    } progress_;
    bool drained_ = false;
    Refusal refusal_ = Refusal::none;
    std::string commandTag_;
    std::vector<Notice> notices_;
    std::vector<Notice> unheard_;
};

}  // namespace howdah::host
