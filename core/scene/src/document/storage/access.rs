//! A file that replaces another must be open to the same people, and to no others.

use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
use super::acl;

/// Gives a new file the owner, group, mode, ACL and extended attributes of the file that it is to replace.
///
/// What the file system or the user's rights do not allow is left out, in a way that lets nobody gain access.
#[cfg(unix)]
pub fn copy_access(from: &Path, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let old = from.metadata()?;
    // Only a member can give a file to a group, and only root to another owner.
    _ = fchown(to, None, Some(old.gid())).and_then(|()| fchown(to, Some(old.uid()), None));
    copy_extended_attributes(from, to)?;
    let new = to.metadata()?;
    let lost_owner = (old.uid() != new.uid()).then_some(old.uid());
    let lost_group = (old.gid() != new.gid()).then_some(old.gid());
    if let Ok(Some(list)) = xattr::get_deref(from, acl::NAME) {
        // It sets the mode too.
        return xattr::FileExt::set_xattr(to, acl::NAME, &acl::for_new_owners(&list, lost_owner, lost_group))
            .map_err(|error| io::Error::new(error.kind(), format!("its ACL: {error}")));
    }
    // Another group gets no more than everybody has.
    let mode =
        if lost_group.is_some() { old.mode() & (!0o070 | (old.mode() & 0o007) << 3) } else { old.mode() };
    // File systems without modes refuse this, and decide access by other means.
    _ = to.set_permissions(PermissionsExt::from_mode(mode));
    Ok(())
}

/// Gives a new file the permissions of the file that it is to replace.
#[cfg(not(unix))]
pub fn copy_access(from: &Path, to: &File) -> io::Result<()> {
    _ = to.set_permissions(from.metadata()?.permissions());
    Ok(())
}

#[cfg(unix)]
fn copy_extended_attributes(from: &Path, to: &File) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, Unsupported};
    use xattr::FileExt;

    // A new file inherits one from its folder, which the old file may not have had.
    _ = to.remove_xattr(acl::NAME);
    for name in xattr::list_deref(from).into_iter().flatten().filter(|name| name != acl::NAME) {
        let copied = xattr::get_deref(from, &name)
            .and_then(|value| value.map_or(Ok(()), |value| to.set_xattr(&name, &value)));
        match copied {
            Err(error) if !matches!(error.kind(), PermissionDenied | Unsupported) => {
                return Err(io::Error::new(error.kind(), format!("its attribute {name:?}: {error}")));
            }
            _ => {}
        }
    }
    Ok(())
}
