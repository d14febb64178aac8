package importer

import (
	"bytes"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"
)

const (
	btPath        = "github.com/btgen/btgen/runtime/bt"
	behavior3Path = "github.com/btgen/btgen/runtime/nodes/behavior3"
)

// stubFile is a Go file that is ours to write: a new one, or one that nobody has edited.
type stubFile struct {
	name      string
	old       *stamped // nil for a new file
	generates bool     // it has the go:generate directive
	agent     bool     // it has the agent's type
	stubs     []*stub
}

// openFile returns the file that takes what is missing.
func (f *folder) openFile() *stubFile {
	if len(f.files) == 0 {
		name := f.fileNames.number("agent", func(name string) bool { return f.fileNames.free(name + ".go") })
		f.files = append(f.files, &stubFile{name: name + ".go", generates: !f.generates})
	}
	return f.files[0]
}

// unedited returns the stubs that are ours to write, by their Go names.
func (f *folder) unedited() map[string]*stub {
	stubs := map[string]*stub{}
	for _, file := range f.files {
		for _, s := range file.stubs {
			stubs[s.name] = s
		}
	}
	return stubs
}

func (p *Plan) addStubs(f *folder, pkg string) error {
	for _, file := range f.files {
		var text bytes.Buffer
		if err := file.code(pkg, f.agent).Render(&text); err != nil {
			return err
		}
		grouped, err := imports.Process(file.name, text.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
		if err != nil {
			return err
		}
		whole, _ := stamp(grouped)
		p.put(file.name, file.old, whole)
	}
	return nil
}

func (file *stubFile) code(pkg, agent string) *jen.File {
	code := jen.NewFile(pkg)
	code.ImportName(btPath, "bt")
	comments := func(lines ...string) {
		for _, line := range lines {
			code.Comment(line)
		}
	}
	if file.generates {
		code.Comment(generateDirective).Line()
	}
	if file.agent {
		comments("// "+agent+" is what a tree drives. Give it what behavior3go kept in the tick's target and on the blackboard.", "//", agentDirective)
		code.Type().Id(agent).Struct(
			jen.Id("ID").Int().Comment("a batch tells agents apart by address, so keep at least one field"),
		).Line()
	}
	for _, s := range file.stubs {
		fields := []field{{s.category, s.node}}
		var params []jen.Code
		for _, p := range s.params {
			fields, params = append(fields, field{p.name, p.property}), append(params, jen.Id(p.name).Id(p.goType))
		}
		comments(s.doc...)
		comments("//", strings.TrimSpace(directive)+joinFields(fields))
		s.code(code, jen.Id("a").Op("*").Id(agent), params)
	}
	return code
}

func (s *stub) code(code *jen.File, agent jen.Code, params []jen.Code) {
	notWritten := jen.Qual("errors", "New").Call(jen.Lit(s.name + " is not written yet"))
	function := jen.Func().Id(s.name).Params(append([]jen.Code{agent}, params...)...)
	switch s.category {
	case printer:
		code.Add(function).Block(jen.Qual("fmt", "Println").Call(jen.Lit("log:"), jen.Id(s.byProperty["info"].name))).Line()
	case condition:
		code.Add(function).Params(jen.Bool(), jen.Error()).Block(jen.Return(jen.False(), notWritten)).Line()
	default:
		run := jen.Id("c").Qual(btPath, "Children")
		if s.category == action {
			run = jen.Id("t").Qual(btPath, "Task")
		}
		code.Type().Id(s.name).Struct(params...).Line()
		code.Comment("Tick takes the place of OnTick. For OnOpen add a method Start, and for OnClose a method End.")
		code.Func().Params(jen.Id("n").Op("*").Id(s.name)).Id("Tick").Params(agent, run).Params(jen.Qual(btPath, "Status"), jen.Error()).
			Block(jen.Return(jen.Qual(btPath, "Failure"), notWritten)).Line()
	}
}
