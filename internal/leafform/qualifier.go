package leafform

import "go/ast"

// Qualifier returns the name before the dot in an argument such as lib.Chase, lib.Walk[int]{}
// or lib.NewWalk(3), or "" if there is none.
//
// Snapshots know a leaf by the package that the text names. Only the text is the same for the
// generator and the loader, since a loaded tree is in no package of its own.
func Qualifier(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		return Qualifier(expr.Fun)
	case *ast.CompositeLit:
		return Qualifier(expr.Type)
	case *ast.IndexExpr:
		return Qualifier(expr.X)
	case *ast.IndexListExpr:
		return Qualifier(expr.X)
	case *ast.SelectorExpr:
		if name, ok := expr.X.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
