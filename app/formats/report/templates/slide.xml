{{define "slide"}}{{$s := .Data}}{{$cover := eq $s.Type "title"}}
<p:sld{{template "slideNamespaces"}}>
  <p:cSld><p:spTree>{{template "tree"}}
    <p:sp>
      {{template "placeholder" list . "Title" (or (and $cover "ctrTitle") "title") 0}}{{template "inherited"}}
      <a:p>{{template "slideRuns" list . $s.Title $s.TitleSize}}</a:p></p:txBody>
    </p:sp>
    {{if and $cover .Byline}}<p:sp>{{template "placeholder" list . "Subtitle" "subTitle" 1}}{{template "inherited"}}{{template "prompt" .Byline}}</p:sp>{{end}}
    {{range $s.Shapes}}
      {{if .Picture}}
        {{template "slidePicture" list $ .Picture .Box}}
      {{else if .Lines}}
        {{template "slideText" list $ .}}
      {{else}}
        <p:graphicFrame>
          <p:nvGraphicFramePr>
            <p:cNvPr id="{{$.NextID}}"{{with .Chart}} name="Chart" descr="{{x .Title}}"{{else}} name="Table"{{end}}/><p:cNvGraphicFramePr/><p:nvPr/>
          </p:nvGraphicFramePr>
          <p:xfrm>{{template "place" .Box}}</p:xfrm>
          {{if .Chart}}{{template "chartGraphic" $.Draw .Chart .Box 12}}{{else}}{{template "slideTable" list $ .}}{{end}}
        </p:graphicFrame>
      {{end}}
    {{end}}
    {{template "slideFoot" list . $s.Number}}
  </p:spTree></p:cSld>
  <p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:sld>
{{end}}

{{/* Takes the part, a text, a size (0 inherits) and perhaps the line that it is. */}}
{{define "slideRuns"}}{{$part := index . 0}}{{$size := index . 2}}{{$muted := and (gt (len .) 3) (or (index . 3).Quote (index . 3).Note)}}
{{range $span := index . 1}}{{range $i, $_ := .Lines}}
  {{if $i}}<a:br><a:rPr{{with $size}} sz="{{times 100 .}}"{{end}}/></a:br>{{end}}
  {{if .}}<a:r>
    <a:rPr lang="{{$part.Locale.Words.Tag}}"{{with $size}} sz="{{times 100 .}}"{{end}}{{if $span.Bold}} b="1"{{end}}{{if or $span.Italic $muted}} i="1"{{end}}>
      {{if $muted}}{{template "scheme" "tx2"}}{{end}}
      {{if $span.Code}}<a:latin typeface="Courier New"/>{{end}}
      {{with $span.Link}}<a:hlinkClick r:id="{{$part.Hyperlink .}}"/>{{end}}
    </a:rPr>
    <a:t>{{x .}}</a:t>
  </a:r>{{end}}
{{end}}{{end}}
{{with $size}}<a:endParaRPr sz="{{times 100 .}}"/>{{end}}
{{end}}

{{define "slideText"}}{{$part := index . 0}}{{with $shape := index . 1}}
<p:sp>
  {{if .Placeholder}}
    {{template "placeholder" list $part "Text" "" 1}}
  {{else}}
    <p:nvSpPr><p:cNvPr id="{{$part.NextID}}" name="Text"/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>
  {{end}}
  {{if $part.Data.Alone}}{{template "inherited"}}{{else}}{{template "placed" list .Box (or (and (index .Lines 0).Note "b") "t")}}<a:lstStyle/>{{end}}
  {{range .Lines}}
    <a:p>
      <a:pPr marL="{{emu .Indent}}" lvl="{{if .Item}}{{add .Depth -1}}{{else}}{{.Depth}}{{end}}" indent="{{if not .Item}}0{{else if .List}}-431800{{else}}-279400{{end}}">
        <a:spcAft><a:spcPts val="{{if .Note}}0{{else}}1000{{end}}"/></a:spcAft>
        {{if not .Item}}
          <a:buNone/>
        {{else if .List}}
          <a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="{{.Start}}"/>
        {{else if not $shape.Placeholder}}
          <a:buClr><a:schemeClr val="hlink"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>
        {{end}}
      </a:pPr>
      {{template "slideRuns" list $part .Text .Size .}}
    </a:p>
  {{end}}
  </p:txBody>
</p:sp>
{{end}}{{end}}

{{define "slideTable"}}{{$part := index . 0}}{{$heights := (index . 1).Heights}}{{with $t := (index . 1).Table}}
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>
  <a:tblPr firstRow="1"><a:tableStyleId>{{template "tableStyle"}}</a:tableStyleId></a:tblPr>
  <a:tblGrid>{{range .Widths}}<a:gridCol w="{{emu .}}"/>{{end}}</a:tblGrid>
  {{range $r, $_ := .All}}
    <a:tr h="{{emu (index $heights $r)}}">{{range $i, $_ := .}}
      <a:tc>
        <a:txBody><a:bodyPr/><a:p><a:pPr algn="{{if index $t.Right $i}}r{{else}}l{{end}}"/>{{template "slideRuns" list $part . $t.Size}}</a:p></a:txBody>
        <a:tcPr marL="{{emu $t.Padding}}" marR="{{emu $t.Padding}}" marT="25400" marB="25400" anchor="ctr"/>
      </a:tc>
    {{end}}</a:tr>
  {{end}}
</a:tbl></a:graphicData></a:graphic>
{{end}}{{end}}
