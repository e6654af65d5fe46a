// Writing a file without harming what was there.
#pragma once

#include <QByteArray>
#include <QString>

#include <atomic>
#include <memory>
#include <mutex>

namespace fringelight {

/// A file that takes its name only once it is whole. Until commit(), NAME.EXT is NAME.partial.EXT, and a .lock file
/// beside that keeps other runs off it. If the name is a symbolic link, the file that it leads to is written, and the
/// link stays.
///
/// Destruction removes the partial file, unless an earlier run left it and this one has not begun it anew.
class PendingFile {
public:
    /// Checks at once that it can be written. Throws InputError and Error.
    explicit PendingFile(const QString& path);
    ~PendingFile();

    const QString& finalPath() const { return m_path; }
    const QString& partialPath() const { return m_partialPath; }
    /// Whether the partial file holds what an earlier run left.
    bool isInherited() const { return m_fate == Fate::Stays; }
    /// Gives what that run left another name, and returns it.
    QString setAside();
    /// Empties the partial file.
    void begin();
    /// Adds to it, and begins it if it must.
    void write(const QByteArray& bytes);
    /// Gives up the open files, of which a process may have only so many.
    void close();
    /// Marks that it holds finished work.
    void markWorthKeeping();
    /// Lets it stay as a partial file if it holds finished work, and returns whether it does.
    bool keep();
    void commit();

    /// Held while files are in a state in which they must not be left.
    static std::recursive_mutex& busy();
    /// Does for all what keep() and destruction would, for a process that is about to end at once. Returns the name of
    /// one that stays, if any does.
    static QString abandonAll();

private:
    enum class Fate { Goes, StaysIfStopped, Stays, Committed };
    struct Files;

    [[noreturn]] void fail(const QString& reason) const;

    QString m_path;
    QString m_target; ///< where the path leads
    QString m_partialPath;
    std::unique_ptr<Files> m_files;
    std::atomic<Fate> m_fate = Fate::Goes;
};

} // namespace fringelight
