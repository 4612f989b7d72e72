package container

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Spec is what one sandbox runs and sees.
type Spec struct {
	Command []string
	// Dir is the working folder, and Home is $HOME. Both are /tmp by default.
	Dir, Home string
	Mounts    []Mount
	// Files are read-only files, by their paths inside.
	Files map[string][]byte
}

// Mount shows a folder of the host inside the sandbox.
type Mount struct {
	Host, Path string
	Writable   bool
}

const (
	pythonPath = "/opt/python"
	// marker exists only inside, so it tells that a sandbox's root is in place.
	marker      = "/run/sandbox"
	tmpBytes    = 512 << 20
	shmBytes    = 64 << 20
	openFiles   = 1024
	mostThreads = 4
)

// Of /etc, only what programs need to find their libraries, fonts and settings.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts",
	"/etc/libreoffice", "/etc/papersize", "/etc/mime.types", "/var/cache/fontconfig", "/var/lib/libreoffice",
}

// system lists the read-only mounts that every sandbox has, and the links among the system's folders as arguments.
func (c Config) system() (mounts []Mount, links []string) {
	for _, path := range systemPaths {
		host := filepath.Join(c.Root, path)
		if target, err := os.Readlink(host); err == nil {
			links = append(links, "--symlink", target, path)
		} else if _, err := os.Stat(host); err == nil {
			mounts = append(mounts, Mount{Host: host, Path: path})
		}
	}
	python := c.Python
	if c.Root != "" {
		python = filepath.Join(c.Root, pythonPath)
	}
	if _, err := os.Stat(python); err == nil {
		mounts = append(mounts, Mount{Host: python, Path: pythonPath})
	}
	return mounts, links
}

// covers hides the hidden folder wherever a system mount would show it.
func (c Config) covers(system []Mount) (arguments []string) {
	hidden := resolved(c.Hidden)
	for _, m := range system {
		if rest, inside := strings.CutPrefix(hidden, resolved(m.Host)+"/"); inside && c.Hidden != "" {
			arguments = append(arguments, "--tmpfs", m.Path+"/"+rest, "--remount-ro", m.Path+"/"+rest)
		}
	}
	return arguments
}

func resolved(path string) string {
	absolute, _ := filepath.Abs(path)            // a path that cannot be resolved
	target, _ := filepath.EvalSymlinks(absolute) // is compared as it is
	return cmp.Or(target, absolute, path)
}

// files adds to a spec's files those that every sandbox has.
func (s Spec) files() map[string][]byte {
	files := map[string][]byte{
		marker:        nil,
		"/etc/passwd": fmt.Appendf(nil, "employee:x:1000:1000::%s:/bin/bash\n", cmp.Or(s.Home, "/tmp")),
		"/etc/group":  []byte("employee:x:1000:\n"),
		"/etc/hosts":  []byte("127.0.0.1 localhost sandbox\n"),
	}
	maps.Copy(files, s.Files)
	return files
}

func (c Config) environment(s Spec) []string {
	return []string{
		"SANDBOX_MEMORY_MB=" + strconv.FormatInt(c.Limits.Memory>>20, 10),
		"PATH=" + pythonPath + "/bin:/usr/local/bin:/usr/bin:/bin", "HOME=" + cmp.Or(s.Home, "/tmp"), "LANG=C.UTF-8", "TZ=UTC",
		"XDG_CACHE_HOME=/tmp/.cache", "MPLBACKEND=Agg", "MPLCONFIGDIR=/tmp/.matplotlib", "PYTHONDONTWRITEBYTECODE=1",
		// Libraries size their thread pools by the host's cores, and OCR is three times slower with several.
		"OMP_THREAD_LIMIT=1", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=" + strconv.Itoa(min(runtime.GOMAXPROCS(0), mostThreads)),
		// Arrow's own allocator reserves a gigabyte that the rlimit would count.
		"ARROW_DEFAULT_MEMORY_POOL=system",
	}
}

// arguments is bubblewrap's command line. descriptor passes bytes to it, and returns their number there.
func (c Config) arguments(s Spec, mounts []Mount, more []string, descriptor func([]byte) string) []string {
	arguments := []string{
		"--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox",
		"--cap-drop", "ALL", "--new-session", "--die-with-parent", "--as-pid-1", "--seccomp", descriptor(filter()),
		"--proc", "/proc", "--dev", "/dev", "--size", strconv.Itoa(shmBytes), "--tmpfs", "/dev/shm", "--remount-ro", "/dev",
		"--size", strconv.Itoa(tmpBytes), "--tmpfs", "/tmp",
	}
	for _, m := range mounts {
		if m.Writable {
			arguments = append(arguments, "--bind", m.Host, m.Path)
		} else {
			arguments = append(arguments, "--ro-bind", m.Host, m.Path)
		}
	}
	for path, data := range s.files() {
		arguments = append(arguments, "--ro-bind-data", descriptor(data), path)
	}
	// The shell is process 1: it reaps orphans, and when it ends the kernel ends the rest before bubblewrap returns.
	// The rlimits are set inside, where the count of processes is this sandbox's own. Programs reserve more memory
	// than they use, so that limit is loose, and the cgroup or the watchdog holds the real one.
	first := fmt.Sprintf(`ulimit -c 0 -u %d -n %d -d %d -f %d && "$@"; exit $?`, c.Limits.Processes, openFiles, 2*c.Limits.Memory>>10, 2*c.Limits.Disk>>10)
	return slices.Concat(arguments, more, []string{"--remount-ro", "/", "--chdir", cmp.Or(s.Dir, "/tmp"), "bash", "--norc", "-c", first, "sandbox"}, s.Command)
}
