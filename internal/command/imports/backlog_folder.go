package imports

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/importer"
)

// importBacklogFolder takes the project, its backlog folder or the tasks in that.
func importBacklogFolder(c *command.Call, in *backlogInput) (*transfer.BacklogResult, error) {
	defer showProgress(c, "")
	showProgress(c, "reading")
	given, err := filepath.Abs(c.Path(in.Path))
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	if info, err := os.Stat(given); os.IsNotExist(err) {
		return nil, record.NotFound.Errorf("the folder %s does not exist", in.Path).
			WithHint("give the project's directory, or its backlog folder")
	} else if err == nil && !info.IsDir() {
		return nil, record.Invalid.Errorf("%s is a file, and a Backlog.md project is a folder", in.Path).
			WithHint("give the folder that holds tasks/; a plan in Markdown is for %s", remedy.ImportPlanFile())
	}
	place, err := findBacklog(c, given)
	if err != nil {
		return nil, err
	}
	b, err := place.read()
	if err != nil {
		return nil, err
	}
	return importBacklog(c, in, "backlog", b)
}

// A backlogPlace is a Backlog.md folder, as a path within a directory that no link may lead out of.
type backlogPlace struct {
	within, folder string
	// config is nil unless the project keeps its settings at its root, where they count before the folder's.
	config *importer.BacklogConfig
}

func findBacklog(c *command.Call, given string) (backlogPlace, error) {
	project, config, err := nearestProject(given)
	if err != nil {
		return backlogPlace{}, err
	}
	if config != nil {
		folder := cmp.Or(filepath.FromSlash(config.Directory), usualBacklogFolder(c, project))
		full := filepath.Join(project, folder)
		if given == project || given == full || given == filepath.Join(full, "tasks") {
			return backlogPlace{within: project, folder: folder, config: config}, nil
		}
	}
	if _, err := os.Stat(filepath.Join(given, "..", "config.yml")); err == nil && filepath.Base(given) == "tasks" {
		return backlogPlace{within: filepath.Dir(given), folder: "."}, nil
	}
	return backlogPlace{within: given, folder: usualBacklogFolder(c, given)}, nil
}

// nearestProject finds the first backlog.config.yml from a directory upwards. The config is nil if there is none.
func nearestProject(dir string) (string, *importer.BacklogConfig, error) {
	for {
		config, err := importer.ReadBacklogConfig(os.DirFS(dir), "backlog.config.yml")
		if config != nil || err != nil || dir == filepath.Dir(dir) {
			return dir, config, err
		}
		dir = filepath.Dir(dir)
	}
}

// usualBacklogFolder returns backlog or .backlog, or "." if the directory has neither.
func usualBacklogFolder(c *command.Call, dir string) string {
	for _, marker := range []string{"config.yml", "tasks"} {
		if found := firstIn(c, dir, marker, []string{"backlog", ".backlog"}); found != dir {
			return filepath.Base(found)
		}
	}
	return "."
}

func (p backlogPlace) read() (*transfer.Backlog, error) {
	within, err := os.OpenRoot(p.within)
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	defer within.Close()
	folder, err := within.OpenRoot(p.folder)
	if err != nil {
		return nil, record.Invalid.Errorf("cannot open the project's backlog_directory: %w", err)
	}
	defer folder.Close()
	config := p.config
	if config == nil {
		config, err = importer.ReadBacklogConfig(folder.FS(), "config.yml", "config.yaml")
		if err != nil {
			return nil, err
		}
	}
	return importer.BacklogMD(folder.FS(), *cmp.Or(config, &importer.BacklogConfig{}))
}
