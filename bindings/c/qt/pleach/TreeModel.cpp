#include "TreeModel.hpp"

#include <algorithm>
#include <unordered_set>

namespace pleach {

namespace {

static_assert(sizeof(quintptr) >= sizeof(Instance), "an index holds an instance");

// A view may ask about an instance that has just been deleted, and no exception may pass through Qt.
template <class Read> auto orNothing(Read read) -> decltype(read()) {
    try {
        return read();
    } catch (const Error &) {
        return {};
    }
}

} // namespace

TreeModel::TreeModel(Document document, QObject *parent)
    : QAbstractItemModel(parent), document_(std::move(document)), root_(document_.root()) {
    subscription_ = document_.subscribe([this](const Changes &changes) {
        const bool hasNewStructure = changes.structure, hasNewData = changes.appearance || changes.attribute;
        if (hasNewStructure || hasNewData || changes.selection) {
            QMetaObject::invokeMethod(this, [this, hasNewStructure, hasNewData] { refresh(hasNewStructure, hasNewData); },
                                      Qt::QueuedConnection);
        }
    });
}

Instance TreeModel::instanceOf(const QModelIndex &index) const { return index.isValid() ? index.internalId() : root_; }

QModelIndex TreeModel::indexOf(Instance instance) const {
    if (!places_.count(instance)) {
        const Instance parent = orNothing([&] { return document_.info(instance).parent; });
        if (parent == root_ || (parent && indexOf(parent).isValid())) childrenOf(parent);
    }
    const auto place = places_.find(instance);
    return place == places_.end() ? QModelIndex() : createIndex(place->second.row, 0, quintptr(instance));
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex &parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, quintptr(childrenOf(instanceOf(parent))[row])) : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex &child) const {
    const auto place = places_.find(instanceOf(child));
    return place == places_.end() ? QModelIndex() : indexOf(place->second.parent);
}

int TreeModel::rowCount(const QModelIndex &parent) const { return int(childrenOf(instanceOf(parent)).size()); }

int TreeModel::columnCount(const QModelIndex &) const { return 1; }

bool TreeModel::hasChildren(const QModelIndex &parent) const {
    const auto known = children_.find(instanceOf(parent));
    return known == children_.end() ? orNothing([&] { return document_.info(instanceOf(parent)).has_children; }) : !known->second.empty();
}

QVariant TreeModel::data(const QModelIndex &index, int role) const {
    return orNothing([&]() -> QVariant {
        if (!index.isValid()) return {};
        const Instance own = instanceOf(index);
        if (role == Qt::DisplayRole || role == Qt::EditRole) return QString::fromStdString(document_.name(own));
        if (role == Qt::CheckStateRole) return document_.info(own).is_visible ? Qt::Checked : Qt::Unchecked;
        return {};
    });
}

bool TreeModel::setData(const QModelIndex &index, const QVariant &value, int role) {
    if (!index.isValid() || (role != Qt::EditRole && role != Qt::CheckStateRole) || value == data(index, role)) return false;
    const PleachTarget target = of_instance(instanceOf(index));
    const bool isShown = value.toInt() == Qt::Checked;
    try {
        const QString step = role == Qt::EditRole ? tr("Rename") : isShown ? tr("Show") : tr("Hide");
        document_.transaction(step.toStdString(), [&](Edit &edit) {
            role == Qt::EditRole ? edit.rename(target, value.toString().toStdString()) : edit.set_visible(target, isShown);
        });
    } catch (const std::exception &error) {
        Q_EMIT failed(QString::fromUtf8(error.what()));
        return false;
    }
    Q_EMIT dataChanged(index, index);
    return true;
}

Qt::ItemFlags TreeModel::flags(const QModelIndex &index) const {
    return index.isValid() ? QAbstractItemModel::flags(index) | Qt::ItemIsEditable | Qt::ItemIsUserCheckable : Qt::NoItemFlags;
}

const std::vector<Instance> &TreeModel::childrenOf(Instance parent) const {
    const auto [entry, isNew] = children_.try_emplace(parent);
    if (isNew) {
        entry->second = orNothing([&] { return document_.children(parent); });
        int row = 0;
        for (const Instance child : entry->second) places_[child] = {parent, row++};
    }
    return entry->second;
}

void TreeModel::refresh(bool hasNewStructure, bool hasNewData) {
    if (hasNewStructure) {
        Q_EMIT layoutAboutToBeChanged();
        const QModelIndexList before = persistentIndexList();
        children_.clear();
        places_.clear();
        QModelIndexList after(before.size());
        std::transform(before.begin(), before.end(), after.begin(), [this](const auto &old) { return indexOf(instanceOf(old)); });
        changePersistentIndexList(before, after);
        Q_EMIT layoutChanged();
    } else if (hasNewData) {
        // A slot may read more of the tree, so the ranges are listed first.
        QList<QPair<QModelIndex, QModelIndex>> ranges;
        for (const auto &[parent, children] : children_) {
            if (!children.empty()) ranges.append({indexOf(children.front()), indexOf(children.back())});
        }
        for (const auto &[first, last] : ranges) Q_EMIT dataChanged(first, last);
    }
    Q_EMIT refreshed();
}

SelectionModel::SelectionModel(TreeModel *model) : QItemSelectionModel(model, model), tree_(model) {
    connect(model, &TreeModel::refreshed, this, &SelectionModel::readDocument);
    readDocument();
}

void SelectionModel::select(const QItemSelection &selection, SelectionFlags command) {
    QItemSelectionModel::select(selection, command);
    if (command == NoUpdate) return;
    try {
        // A part that stays selected keeps its selected faces, unless the selection begins anew.
        std::unordered_multimap<Instance, Element> kept;
        for (const Element &own : command & Clear ? std::vector<Element>() : tree_->document().selection()) {
            kept.emplace(own.instance, own);
        }
        std::vector<Element> all;
        for (const QModelIndex &index : selectedIndexes()) {
            const auto [first, last] = kept.equal_range(tree_->instanceOf(index));
            if (first == last) all.push_back(whole(tree_->instanceOf(index)));
            std::for_each(first, last, [&](const auto &own) { all.push_back(own.second); });
        }
        tree_->document().set_selection(all);
    } catch (const std::exception &) {
        readDocument();
    }
}

void SelectionModel::readDocument() {
    const std::vector<Instance> all = orNothing([&] { return tree_->document().selected(); });
    std::unordered_set<Instance> shown;
    for (const QModelIndex &own : selectedIndexes()) shown.insert(tree_->instanceOf(own));
    if (shown == std::unordered_set<Instance>(all.begin(), all.end())) return;

    // Neighbours share a range, since Qt's time grows with the square of the number of ranges.
    QItemSelection ranges;
    QModelIndex active;
    for (const Instance own : all) {
        if (active = tree_->indexOf(own); !active.isValid()) continue;
        if (!ranges.isEmpty() && ranges.last().bottomRight() == active.siblingAtRow(active.row() - 1)) {
            ranges.last() = QItemSelectionRange(ranges.last().topLeft(), active);
        } else {
            ranges.append(QItemSelectionRange(active));
        }
    }
    QItemSelectionModel::select(ranges, ClearAndSelect);
    if (active.isValid()) setCurrentIndex(active, NoUpdate);
}

} // namespace pleach
