#pragma once

#include <pleach/pleach.hpp>

#include <QAbstractItemModel>
#include <QItemSelectionModel>

#include <unordered_map>

namespace pleach {

// The tree of instances below a document's root. It reads a group when a view first asks for it, so a billion instances cost
// nothing. Editing an item renames it, and its check box hides it, each as an undo step. An index follows its instance through edits.
class TreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit TreeModel(Document document, QObject *parent = nullptr);

    Document document() const { return document_; }
    // An invalid index gives the root.
    Instance instanceOf(const QModelIndex &index) const;
    // The root and a dead instance give an invalid index.
    QModelIndex indexOf(Instance instance) const;

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    bool hasChildren(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role = Qt::DisplayRole) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role = Qt::EditRole) override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;

Q_SIGNALS:
    // The model has caught up with changes, of which some may be to the selection.
    void refreshed();
    // An edit through setData() was refused.
    void failed(const QString &message);

private:
    struct Place {
        Instance parent;
        int row;
    };

    const std::vector<Instance> &childrenOf(Instance parent) const;
    void refresh(bool hasNewStructure, bool hasNewData);

    Document document_;
    Instance root_;
    // The tree as the views know it, which lags behind the document until the next refresh.
    mutable std::unordered_map<Instance, std::vector<Instance>> children_;
    mutable std::unordered_map<Instance, Place> places_;
    Subscription subscription_;
};

// Keeps the selection of item views and that of the document the same.
class SelectionModel : public QItemSelectionModel {
    Q_OBJECT

public:
    explicit SelectionModel(TreeModel *model);

    using QItemSelectionModel::select;
    void select(const QItemSelection &selection, SelectionFlags command) override;

private:
    void readDocument();

    TreeModel *tree_;
};

} // namespace pleach
