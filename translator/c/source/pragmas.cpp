#include "translator/c/source/pragmas.h"

#include "translator/constructs/tree.h"
#include "translator/emit/spelling.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace dvm::c {
namespace {

using namespace clang;
using directives::Dialect;
using directives::Directive;

constexpr StringRef byteOrderWord = "scalar_storage_order";

/// Parses each directive, and checks that the right kind of statement follows it.
class DirectiveReader {
public:
    DirectiveReader(Preprocessor& preprocessor, Reporter& reporter, Pragmas& pragmas, TokenEditor& editor)
        : preprocessor_(preprocessor), reporter_(reporter), pragmas_(pragmas), editor_(editor) {}

    void read(const Dialect& dialect, PragmaIntroducer introducer) {
        preprocessor_.getDiagnostics().setSuppressAllDiagnostics(false);
        const std::vector<Token> tokens = lexExpanded(dialect);
        const SourceLocation end = tokens.back().getLocation();
        const SourceManager& sources = preprocessor_.getSourceManager();
        FileSpan span = editor_.writtenSpan(introducer.Kind == PIK_HashPragma ? introducer.Loc : end);
        if (introducer.Kind == PIK_HashPragma)
            span.end = sources.getFileOffset(end);
        const Directive* above = std::exchange(awaiting_, nullptr);
        reporter_.attempt([&] {
            choose(dialect, introducer.Loc);
            Directive directive = dialect.parse(toDirectiveTokens(tokens), reporter_.position(end));
            directive.position = reporter_.position(introducer.Loc);
            // Stacked directives share one statement, which the tree of constructs checks.
            const bool isAdvice = directive.kind == directives::Kind::NoEffect;
            if (!directive.precedesItsSubject() && !isAdvice)
                checkSubject(above, tok::unknown);
            if (isIgnored(directive)) {
                awaiting_ = directive.precedesItsSubject() || isAdvice ? above : nullptr;
                return;
            }
            pragmas_.inOrder.push_back(directive);
            const bool mayBeAtFileScope = directive.kind == directives::Kind::DeclareData;
            if (!directive.traits().executable && !mayBeAtFileScope) {
                declaratives_.push_back({introducer.Loc, std::move(directive)});
                return;
            }
            if (braceDepth_ == 0 && !mayBeAtFileScope)
                directive.refuse("must be inside a function");
            if (sources.isInSystemHeader(sources.getExpansionLoc(introducer.Loc)))
                reporter_.refuse(introducer.Loc, "a directive cannot lie in a system header; name its folder with -I");
            editor_.recordPragma(introducer.Loc, span, "");
            injectMarker(directive, tokens, introducer.Loc);
            const auto entry = pragmas_.directives.emplace(introducer.Loc, std::move(directive)).first;
            awaiting_ = entry->second.precedesItsSubject() ? &entry->second : nullptr;
        });
    }

    /// Called for each token that the parser sees, except those of markers.
    void watch(const Token& token) {
        const SourceManager& sources = preprocessor_.getSourceManager();
        if (token.isAnnotation())
            return;
        checkSubject(std::exchange(awaiting_, nullptr), token.getKind());
        for (Pragmas::Declarative& declarative : std::exchange(declaratives_, {}))
            (declarative.directive.kind == directives::Kind::Routine ? pragmas_.routines : pragmas_.declaratives)
                .emplace(token.getLocation(), std::move(declarative));
        braceDepth_ += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
        watchByteOrder(token);
        if (token.is(tok::eof) || sources.isInSystemHeader(sources.getExpansionLoc(token.getLocation())))
            return;
        editor_.record(token);
    }

private:
    /// The first directive decides the file's dialect.
    void choose(const Dialect& dialect, SourceLocation location) {
        if (!std::exchange(pragmas_.seenAny, true))
            pragmas_.dialect = &dialect;
        if (&dialect != pragmas_.dialect)
            reporter_.refuse(location, fmt::format("one file cannot hold both '#pragma {}' and '#pragma {}'",
                                                   pragmas_.dialect->sentinel(), dialect.sentinel()));
    }

    /// Whether the directive has no effect. A bare Routine has none, since every function can run on a device anyway.
    [[nodiscard]] bool isIgnored(const Directive& directive) const {
        using enum directives::Kind;
        return (directive.kind == Routine && !directive.has<directives::LoopSchedule>()) ||
               directive.kind == NoEffect || (pragmas_.ignoreRegions && directive.traits().onlyForDevices) ||
               (pragmas_.ignoreIntervals && directive.kind == Interval);
    }

    void watchByteOrder(const Token& token) {
        if (token.isOneOf(tok::r_brace, tok::l_brace, tok::semi, tok::kw_struct, tok::kw_union))
            closingBrace_ = token.is(tok::r_brace) ? token.getLocation() : SourceLocation();
        if (token.is(tok::identifier) && token.getIdentifierInfo()->getName().trim('_') == byteOrderWord)
            pragmas_.byteOrderAttributes.push_back(closingBrace_.isValid() ? closingBrace_ : token.getLocation());
    }

    /// `directive` may be null. This check cannot wait for the tree, as a marker without a statement does not parse.
    void checkSubject(const Directive* directive, tok::TokenKind next) {
        using enum directives::Subject;
        if (directive == nullptr || (directive->subject == Statement && next != tok::r_brace) ||
            (directive->subject == Loop && next == tok::kw_for) ||
            (directive->subject == Block && next == tok::l_brace))
            return;
        reporter_.error(directive->position, directive->title + " " + constructs::requiredSubject(*directive));
        // Up to the next directive, the parser's errors may be about the marker, which the user never wrote.
        preprocessor_.getDiagnostics().setSuppressAllDiagnostics(true);
    }

    /// Reads the rest of the directive with its macros expanded, including the token that ends it.
    std::vector<Token> lexExpanded(const Dialect& dialect) {
        std::vector<Token> written;
        do
            preprocessor_.LexUnexpandedToken(written.emplace_back());
        while (written.back().isNot(tok::eod));
        const std::vector<bool> keywords = dialect.findKeywords(toDirectiveTokens(written));
        for (std::size_t i = 0; i < keywords.size(); ++i)
            written[i].setFlagValue(Token::DisableExpand, keywords[i]);

        enter(written, true);
        std::vector<Token> expanded;
        do
            preprocessor_.Lex(expanded.emplace_back());
        while (!expanded.back().isOneOf(tok::eod, tok::eof));
        return expanded;
    }

    [[nodiscard]] std::vector<directives::Token> toDirectiveTokens(const std::vector<Token>& tokens) const {
        std::vector<directives::Token> result;
        for (const Token& token : llvm::drop_end(tokens))
            result.push_back({preprocessor_.getSpelling(token), reporter_.position(token.getLocation()),
                              token.getIdentifierInfo() != nullptr});
        return result;
    }

    void enter(const std::vector<Token>& tokens, bool expand) {
        auto copy = std::make_unique<Token[]>(tokens.size()); // NOLINT(*-avoid-c-arrays): Clang takes this type
        std::ranges::copy(tokens, copy.get());
        preprocessor_.EnterTokenStream(std::move(copy), tokens.size(), !expand, !expand);
    }

    void injectMarker(const Directive& directive, const std::vector<Token>& tokens, SourceLocation location) {
        std::vector<Token> marker;
        const auto add = [&](std::initializer_list<tok::TokenKind> kinds) {
            for (const tok::TokenKind kind : kinds) {
                Token& token = marker.emplace_back();
                token.startToken();
                token.setKind(kind);
                if (kind == tok::numeric_constant)
                    preprocessor_.CreateString("0", token);
                else
                    token.setLocation(location);
                if (const char* keyword = tok::getKeywordSpelling(kind))
                    token.setIdentifierInfo(preprocessor_.getIdentifierInfo(keyword));
            }
        };
        if (braceDepth_ == 0) {
            add({tok::kw_static, tok::kw_void, tok::identifier});
            marker.back().setIdentifierInfo(
                preprocessor_.getIdentifierInfo(fmt::format("dvmh_directive{}", pragmas_.directives.size())));
            add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_brace});
        }
        add({tok::kw_if, tok::l_paren});
        for (const directives::Phrase& phrase : directive.phrases()) {
            add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
            for (std::size_t i = phrase.begin; i < phrase.end; ++i) {
                // A dummy index is replaced with a constant; its value does not matter here.
                if (const std::size_t original = directive.tokens[i].original.value_or(i); original + 1 < tokens.size())
                    marker.push_back(tokens[original]);
                else
                    add({tok::numeric_constant});
            }
            add({tok::r_paren, tok::comma});
        }
        add({tok::numeric_constant, tok::r_paren, tok::semi, tok::kw_else});
        if (!directive.precedesItsSubject())
            add({tok::semi});
        if (braceDepth_ == 0)
            add({tok::r_brace});
        enter(marker, false);
    }

    Preprocessor& preprocessor_;
    Reporter& reporter_;
    Pragmas& pragmas_;
    TokenEditor& editor_;
    int braceDepth_ = 0;
    /// The last closing brace, while only attributes and declarators have followed it.
    SourceLocation closingBrace_;
    std::vector<Pragmas::Declarative> declaratives_; ///< The directives that still wait for their declaration.
    const Directive* awaiting_ = nullptr;            ///< The directive that still waits for its statement.
};

/// Hands the directives of one dialect to the reader.
class DialectHandler final : public PragmaHandler {
public:
    DialectHandler(const Dialect& dialect, DirectiveReader& reader)
        : PragmaHandler(dialect.sentinel()), dialect_(dialect), reader_(reader) {}

    void HandlePragma(Preprocessor& /*preprocessor*/, PragmaIntroducer introducer, Token& /*first*/) override {
        reader_.read(dialect_, introducer);
    }

private:
    const Dialect& dialect_;
    DirectiveReader& reader_;
};

/// Owns the reader, and installs a handler for each dialect.
///
/// Clang's parser has a handler for `acc`, which would replace one that was added before the parser was made. So that
/// one is exchanged when the first file is entered. In the end the parser removes it by name, without deleting it.
class HandlerInstaller final : public PPCallbacks {
public:
    HandlerInstaller(Preprocessor& preprocessor, Reporter& reporter, Pragmas& pragmas, TokenEditor& editor)
        : preprocessor_(preprocessor), reader_(preprocessor, reporter, pragmas, editor) {
        preprocessor.setTokenWatcher([this](const Token& token) { reader_.watch(token); });
        for (const Dialect* dialect : pragmas.dialects) {
            auto handler = std::make_unique<DialectHandler>(*dialect, reader_);
            if (dialect->id() == dvmh::Dialect::OpenAcc)
                substitute_ = std::move(handler);
            else
                preprocessor.AddPragmaHandler(handler.release());
        }
    }

    HandlerInstaller(const HandlerInstaller&) = delete;
    HandlerInstaller& operator=(const HandlerInstaller&) = delete;
    /// An exception passes over the parser's destructor, so the preprocessor then deletes the handler.
    ~HandlerInstaller() override {
        if (exchanged_ && std::uncaught_exceptions() > 0)
            std::ignore = substitute_.release();
    }

    void FileChanged(SourceLocation /*at*/, FileChangeReason /*reason*/, SrcMgr::CharacteristicKind /*kind*/,
                     FileID /*previous*/) override {
        if (substitute_ == nullptr || std::exchange(exchanged_, true))
            return;
        preprocessor_.RemovePragmaHandler(substitute_.get());
        preprocessor_.AddPragmaHandler(substitute_.get());
    }

private:
    Preprocessor& preprocessor_;
    DirectiveReader reader_;
    std::unique_ptr<DialectHandler> substitute_;
    bool exchanged_ = false;
};

/// The first logical line of the text, without its line splices and comments.
std::string restOfLine(StringRef text) {
    std::string line;
    while (!text.empty() && !text.starts_with("\n") && !text.starts_with("//")) {
        if (text.starts_with("/*")) {
            text = text.split("*/").second;
        } else if (!text.consume_front("\\\n") && !text.consume_front("\\\r\n")) {
            line += text.front();
            text = text.drop_front();
        }
    }
    return line;
}

/// Records includes, other pragmas and skipped branches of `#if`.
class Callbacks final : public PPCallbacks {
public:
    Callbacks(Preprocessor& preprocessor, Reporter& reporter, Pragmas& pragmas, TokenEditor& editor, SourceFiles& files)
        : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), reporter_(reporter),
          pragmas_(pragmas), editor_(editor), files_(files) {}

    void InclusionDirective(SourceLocation hash, const Token& /*keyword*/, StringRef /*name*/, bool angled,
                            CharSourceRange nameRange, OptionalFileEntryRef header, StringRef /*searchPath*/,
                            StringRef /*relativePath*/, const Module* /*module*/, bool /*imported*/,
                            SrcMgr::CharacteristicKind /*kind*/) override {
        if (!header || sources_.isInSystemHeader(hash) || sources_.isWrittenInBuiltinFile(hash) ||
            sources_.isWrittenInCommandLineFile(hash))
            return;
        FileSpan span = editor_.writtenSpan(hash);
        const SourceLocation begin = nameRange.getBegin();
        span.end = begin.isMacroID() ? editor_.writtenSpan(begin).end : sources_.getFileOffset(nameRange.getEnd());
        files_.noteInclude(span, *header, angled);
    }

    void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind /*kind*/,
                          FileID /*previous*/, SourceLocation /*from*/) override {
        if (reason == LexedFileChangeReason::EnterFile && sources_.getIncludeLoc(file).isValid())
            files_.noteEntered(file);
    }

    void PragmaDirective(SourceLocation location, PragmaIntroducerKind introducer) override {
        // NOLINTNEXTLINE(*-static-cast-downcast): Clang has no other kind of lexer, and may lack run-time types
        auto* lexer = static_cast<Lexer*>(preprocessor_.getCurrentLexer());
        if (lexer == nullptr || sources_.isInSystemHeader(sources_.getExpansionLoc(location)))
            return;
        const StringRef buffer = lexer->getBuffer();
        const StringRef text = buffer.substr(lexer->getCurrentBufferOffset()).ltrim(" \t\\\r\n");
        const StringRef word = text.take_while([](char c) { return isAsciiIdentifierContinue(c); });
        if (dialectOf(word) != nullptr)
            return;
        for (const Dialect* dialect : pragmas_.dialects)
            if (word.starts_with_insensitive(dialect->sentinel()))
                reporter_.warning(reporter_.position(location),
                                  fmt::format("'#pragma {}' is ignored: directives begin with '#pragma {}'", word.str(),
                                              dialect->sentinel()));

        const bool isOperator = introducer != PIK_HashPragma;
        const auto offset = static_cast<unsigned>(word.data() - buffer.data());
        const FileSpan span = isOperator
                                  ? editor_.writtenSpan(lexer->getSourceLocation())
                                  : FileSpan{lexer->getFileID(), offset, offset + static_cast<unsigned>(word.size())};
        editor_.recordPragma(location, span,
                             isOperator ? fmt::format("_Pragma({})", emit::stringLiteral(text.split('\n').first)) : "");
        if (word == "omp")
            pragmas_.openMp.push_back({location, isOperator ? "" : "dvmh_no_omp",
                                       directives::parseOpenMp(restOfLine(text.drop_front(word.size())))});
        else if (word == byteOrderWord)
            pragmas_.byteOrderPragmas.emplace_back(location,
                                                   text.drop_front(word.size()).ltrim().starts_with("default"));
        else if (word == "once" && !isOperator)
            files_.noteOnce(span);
    }

    void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
        if (sources_.isInSystemHeader(range.getBegin()))
            return;
        const auto [file, begin] = sources_.getDecomposedLoc(range.getBegin());
        const StringRef buffer = sources_.getBufferData(file);
        StringRef rest = buffer.slice(begin, sources_.getFileOffset(range.getEnd()));
        SmallVector<StringRef> groups;
        while (directive_.match(rest, &groups)) {
            const auto offset = static_cast<unsigned>(groups[1].data() - buffer.data());
            if (const Dialect* dialect = dialectOf(groups[2]);
                dialect != nullptr && dialect->kindAtStartOf(groups[3]) != directives::Kind::Routine)
                pragmas_.skipped.push_back({file, offset, offset + static_cast<unsigned>(groups[1].size())});
            rest = rest.substr(groups[0].end() - rest.begin());
        }
    }

private:
    [[nodiscard]] const Dialect* dialectOf(std::string_view sentinel) const {
        const auto found = std::ranges::find(pragmas_.dialects, sentinel, &Dialect::sentinel);
        return found != pragmas_.dialects.end() ? *found : nullptr;
    }

    Preprocessor& preprocessor_;
    const SourceManager& sources_;
    Reporter& reporter_;
    Pragmas& pragmas_;
    TokenEditor& editor_;
    SourceFiles& files_;
    llvm::Regex directive_{"^[ \t]*#[ \t]*(pragma)[ \t]+([a-z]+)[ \t]+([a-z_]*)", llvm::Regex::Newline};
};

} // namespace

void watchPreprocessor(Preprocessor& preprocessor, Reporter& reporter, Pragmas& pragmas, TokenEditor& editor,
                       SourceFiles& files) {
    preprocessor.addPPCallbacks(std::make_unique<HandlerInstaller>(preprocessor, reporter, pragmas, editor));
    preprocessor.addPPCallbacks(std::make_unique<Callbacks>(preprocessor, reporter, pragmas, editor, files));
}

} // namespace dvm::c
