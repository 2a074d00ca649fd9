//! Copies permissions, so that a file that replaces another is accessible to exactly the same users.

use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
use super::acl;

/// Gives a new file the owner, group, mode, ACL and extended attributes of the file that it is to replace.
///
/// Anything that the file system or the user's rights do not allow is skipped, in a way that gives nobody more access.
#[cfg(unix)]
pub fn copy_access(from: &Path, to: &File, _path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let old = from.metadata()?;
    // Only a member of a group can give a file to that group, and only root can change the owner.
    _ = fchown(to, None, Some(old.gid())).and_then(|()| fchown(to, Some(old.uid()), None));
    copy_extended_attributes(from, to)?;
    let new = to.metadata()?;
    let lost_owner = (old.uid() != new.uid()).then_some(old.uid());
    let lost_group = (old.gid() != new.gid()).then_some(old.gid());
    if let Ok(Some(list)) = xattr::get_deref(from, acl::NAME) {
        // Setting the ACL also sets the mode.
        return xattr::FileExt::set_xattr(to, acl::NAME, &acl::for_new_owners(&list, lost_owner, lost_group))
            .map_err(|error| io::Error::new(error.kind(), format!("its ACL: {error}")));
    }
    // If the group has changed, the new group gets no more rights than other users have.
    let mode =
        if lost_group.is_some() { old.mode() & (!0o070 | (old.mode() & 0o007) << 3) } else { old.mode() };
    // File systems without modes refuse this, and decide access by other means.
    _ = to.set_permissions(PermissionsExt::from_mode(mode));
    Ok(())
}

/// Gives the new file at `path` the ACL of the file that it is to replace, in place of the one from its folder.
#[cfg(windows)]
pub fn copy_access(from: &Path, _to: &File, path: &Path) -> io::Result<()> {
    use windows_permissions::constants::{SeObjectType::SE_FILE_OBJECT, SecurityInformation as Part};
    use windows_permissions::wrappers::{
        ConvertSecurityDescriptorToStringSecurityDescriptor as to_text, GetNamedSecurityInfo,
        SetNamedSecurityInfo,
    };

    let read = |path| {
        let descriptor = GetNamedSecurityInfo(path, SE_FILE_OBJECT, Part::Dacl)?;
        io::Result::Ok((to_text(&descriptor, Part::Dacl)?.to_string_lossy().into_owned(), descriptor))
    };
    // A file system without ACLs decides access by other means.
    let Ok((text, old)) = read(from) else { return Ok(()) };
    // The entries read `(type;flags;…)`. With only inherited ones, the folder gives the new file the same.
    let is_protected = text.starts_with("D:P");
    let is_inherited = |entry: &str| entry.split(';').nth(1).is_some_and(|flags| flags.contains("ID"));
    let is_the_folders = !is_protected && text.split('(').skip(1).all(is_inherited);
    // Many shares let nobody write an ACL. A file that has none loses no protection.
    if is_the_folders || text.contains("NO_ACCESS_CONTROL") || read(path).is_ok_and(|(new, _)| new == text) {
        return Ok(());
    }
    let inheritance = if is_protected { Part::ProtectedDacl } else { Part::UnprotectedDacl };
    SetNamedSecurityInfo(path, SE_FILE_OBJECT, Part::Dacl | inheritance, None, None, old.dacl(), None)
        .map_err(|error| io::Error::new(error.kind(), format!("its ACL: {error}")))
}

/// Gives a new file the permissions of the file that it is to replace.
#[cfg(not(any(unix, windows)))]
pub fn copy_access(from: &Path, to: &File, _path: &Path) -> io::Result<()> {
    _ = to.set_permissions(from.metadata()?.permissions());
    Ok(())
}

#[cfg(unix)]
fn copy_extended_attributes(from: &Path, to: &File) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, Unsupported};
    use xattr::FileExt;

    // A new file inherits an ACL from its folder, which the old file may not have had.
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
