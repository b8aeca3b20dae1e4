package launch

import "syscall"

// admitGroup takes the group's read and search bits out of the process's umask, so
// that the shuffle service can enter the directories that tasks make. A chmod would
// not do: made by someone outside that group, it clears a directory's setgid bit.
//
// Only a container may do this. A local run shares its process with its caller.
func admitGroup() {
	const usual, groupReads = 0o027, 0o050
	inherited := syscall.Umask(usual)
	syscall.Umask(inherited &^ groupReads)
}
