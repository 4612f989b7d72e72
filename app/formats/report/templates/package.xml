{{/* What all Office files share. */}}

{{define "namespaces"}} xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"{{end}}
{{define "scheme"}}<a:solidFill><a:schemeClr val="{{.}}"/></a:solidFill>{{end}}
{{define "rgb"}}<a:solidFill><a:srgbClr val="{{.}}"/></a:solidFill>{{end}}
{{define "extent"}} cx="{{emu .W}}" cy="{{emu .H}}"{{end}}
{{define "place"}}<a:off x="{{emu .X}}" y="{{emu .Y}}"/><a:ext{{template "extent" .}}/>{{end}}
{{define "rectangle"}}<a:xfrm>{{template "place" .}}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{{end}}
{{define "chartGraphic"}}
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart"><c:chart r:id="{{.}}"/></a:graphicData></a:graphic>
{{end}}

{{define "types"}}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
  <Default Extension="xml" ContentType="application/xml"/>
  {{range .}}<Override PartName="/{{.Name}}" ContentType="{{.Type}}"/>{{end}}
</Types>
{{end}}

{{define "links"}}
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  {{range $i, $_ := .}}<Relationship Id="rId{{add $i 1}}" Type="{{.Type}}" Target="{{x .Target}}"{{if .External}} TargetMode="External"{{end}}/>{{end}}
</Relationships>
{{end}}

{{define "properties"}}
<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <dc:title>{{x .Title}}</dc:title><dc:creator>{{x .Company}}</dc:creator><dc:language>{{.Locale.Words.Tag}}</dc:language>
  {{with .Data}}<dcterms:created xsi:type="dcterms:W3CDTF">{{.}}</dcterms:created>{{end}}
</cp:coreProperties>
{{end}}

{{define "theme"}}{{with .Style}}
<a:theme{{template "namespaces"}} name="Brand"><a:themeElements>
  <a:clrScheme name="Brand">
    {{$c := list .Ink .Paper .Muted .Panel}}{{if .Dark}}{{$c = list .Paper .Ink .Panel .Muted}}{{end}}
    {{range $i, $name := list "dk1" "lt1" "dk2" "lt2"}}<a:{{$name}}><a:srgbClr val="{{index $c $i}}"/></a:{{$name}}>{{end}}
    <a:accent1><a:srgbClr val="{{.Accent}}"/></a:accent1>
    {{range $i, $_ := slice .Series 1 6}}<a:accent{{add $i 2}}><a:srgbClr val="{{.}}"/></a:accent{{add $i 2}}>{{end}}
    <a:hlink><a:srgbClr val="{{.Strong}}"/></a:hlink><a:folHlink><a:srgbClr val="{{.Muted}}"/></a:folHlink>
  </a:clrScheme>
  <a:fontScheme name="Brand">
    {{range list "major" "minor"}}<a:{{.}}Font><a:latin typeface="{{x $.Style.Font}}"/><a:ea typeface=""/><a:cs typeface=""/></a:{{.}}Font>{{end}}
  </a:fontScheme>
  <a:fmtScheme name="Brand">
    <a:fillStyleLst>{{range 3}}{{template "scheme" "phClr"}}{{end}}</a:fillStyleLst>
    <a:lnStyleLst>{{range 3}}<a:ln w="9525">{{template "scheme" "phClr"}}</a:ln>{{end}}</a:lnStyleLst>
    <a:effectStyleLst>{{range 3}}<a:effectStyle><a:effectLst/></a:effectStyle>{{end}}</a:effectStyleLst>
    <a:bgFillStyleLst>{{range 3}}{{template "scheme" "phClr"}}{{end}}</a:bgFillStyleLst>
  </a:fmtScheme>
</a:themeElements></a:theme>
{{end}}{{end}}
