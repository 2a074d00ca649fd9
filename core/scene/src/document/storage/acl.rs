//! A POSIX ACL as Linux stores it in an extended attribute: a version, and then each entry's tag, rights and id.

use std::collections::BTreeMap;

pub(super) const NAME: &str = "system.posix_acl_access";

/// An entry's tag and id. Entries are sorted by this key.
type Key = (u16, u32);

const OWNER: Key = (0x01, u32::MAX);
const NAMED_USER: u16 = 0x02;
const GROUP: Key = (0x04, u32::MAX);
const NAMED_GROUP: u16 = 0x08;
const MASK: Key = (0x10, u32::MAX);
const OTHERS: Key = (0x20, u32::MAX);

/// Rewrites an ACL so that everybody keeps their rights when the file changes hands. `user` is the previous owner and
/// `group` is the previous group, each given only if it has changed.
pub(super) fn for_new_owners(list: &[u8], user: Option<u32>, group: Option<u32>) -> Vec<u8> {
    if user.is_none() && group.is_none() {
        return list.to_vec();
    }
    let mut entries = decode(list);
    // The mask may have to widen. Apply the old mask to the entries first, so that nobody gains rights.
    let mask = entries.remove(&MASK).unwrap_or(0o7);
    for (_, rights) in entries.range_mut((NAMED_USER, 0)..MASK) {
        *rights &= mask;
    }
    let [owner_rights, group_rights, other_rights] =
        [OWNER, GROUP, OTHERS].map(|key| entries.get(&key).copied().unwrap_or(0));
    if let Some(user) = user {
        entries.insert((NAMED_USER, user), owner_rights);
    }
    if let Some(group) = group {
        *entries.entry((NAMED_GROUP, group)).or_default() |= group_rights;
        entries.insert(GROUP, group_rights & other_rights);
    }
    let mask = entries.range((NAMED_USER, 0)..MASK).fold(0, |mask, (_, rights)| mask | rights);
    entries.insert(MASK, mask);
    encode(&entries)
}

fn decode(list: &[u8]) -> BTreeMap<Key, u16> {
    let entry = |&[t0, t1, r0, r1, ref id @ ..]: &[u8; 8]| {
        ((u16::from_le_bytes([t0, t1]), u32::from_le_bytes(*id)), u16::from_le_bytes([r0, r1]))
    };
    list.get(4..).unwrap_or_default().as_chunks().0.iter().map(entry).collect()
}

fn encode(entries: &BTreeMap<Key, u16>) -> Vec<u8> {
    let mut list = 2_u32.to_le_bytes().to_vec();
    for ((tag, id), rights) in entries {
        list.extend(tag.to_le_bytes().into_iter().chain(rights.to_le_bytes()).chain(id.to_le_bytes()));
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_by_a_colleague_leaves_everybody_their_rights_and_no_more() {
        let owner = (NAMED_USER, 1);
        let colleague = (NAMED_USER, 2);
        let old = [(OWNER, 0o7), (colleague, 0o7), (GROUP, 0o4), (MASK, 0o6), (OTHERS, 0)];
        let new = [
            (OWNER, 0o7),
            (owner, 0o7),
            (colleague, 0o6),
            (GROUP, 0),
            ((NAMED_GROUP, 9), 0o4),
            (MASK, 0o7),
            (OTHERS, 0),
        ];
        assert_eq!(decode(&for_new_owners(&encode(&old.into()), Some(1), Some(9))), new.into());
    }
}
