{{/* A plot. The order of elements is the schema's, which Office insists on. */}}

{{define "chart"}}
<c:chartSpace{{template "namespaces"}}>
  <c:date1904 val="0"/><c:roundedCorners val="0"/>
  <c:chart>
    {{if not .Headed}}<c:title>
      <c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="{{times 110 .Size}}" b="1">{{template "rgb" .Style.Muted}}</a:rPr><a:t>{{x .Title}}</a:t></a:r></a:p></c:rich></c:tx>
      <c:overlay val="0"/>
    </c:title>{{end}}
    <c:autoTitleDeleted val="{{if .Headed}}1{{else}}0{{end}}"/>
    <c:plotArea><c:layout/>
      {{if eq .Type "pie"}}
        <c:pieChart><c:varyColors val="1"/>{{template "series" .}}<c:firstSliceAng val="0"/></c:pieChart>
      {{else if eq .Type "line"}}
        <c:lineChart>
          <c:grouping val="standard"/><c:varyColors val="0"/>{{template "series" .}}<c:marker val="1"/><c:axId val="1"/><c:axId val="2"/>
        </c:lineChart>{{template "axes" .}}
      {{else}}
        <c:barChart>
          <c:barDir val="{{if .Horizontal}}bar{{else}}col{{end}}"/><c:grouping val="clustered"/><c:varyColors val="0"/>
          {{template "series" .}}<c:gapWidth val="50"/><c:axId val="1"/><c:axId val="2"/>
        </c:barChart>{{template "axes" .}}
      {{end}}
      <c:spPr><a:noFill/></c:spPr>
    </c:plotArea>
    {{if or (eq .Type "pie") (gt (len .Series) 1)}}
      <c:legend><c:legendPos val="{{if eq .Type "pie"}}r{{else}}b{{end}}"/><c:overlay val="0"/>{{template "type" list .Size .Style.Ink}}</c:legend>
    {{end}}
    <c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
  </c:chart>
  <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
  {{with .Workbook}}<c:externalData r:id="{{.}}"><c:autoUpdate val="0"/></c:externalData>{{end}}
</c:chartSpace>
{{end}}

{{/* Takes a size, a colour, and whether to slant. */}}
{{define "type"}}
<c:txPr>
  <a:bodyPr{{if and (gt (len .) 2) (index . 2)}} rot="-2700000" vert="horz"{{end}}/>
  <a:p><a:pPr><a:defRPr sz="{{times 100 (index . 0)}}" b="0">{{template "rgb" index . 1}}</a:defRPr></a:pPr><a:endParaRPr/></a:p>
</c:txPr>
{{end}}

{{define "series"}}{{$pie := eq .Type "pie"}}{{$line := eq .Type "line"}}{{range $i, $_ := .Series}}
<c:ser>
  <c:idx val="{{$i}}"/><c:order val="{{$i}}"/>
  <c:tx><c:strRef><c:f>{{x ($.Cells (add $i 1) true)}}</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{x .Name}}</c:v></c:pt></c:strCache></c:strRef></c:tx>
  {{if $pie}}
    {{range $n, $_ := $.Labels}}
      <c:dPt><c:idx val="{{$n}}"/><c:bubble3D val="0"/><c:spPr>{{$.Colour $n}}<a:ln w="19050">{{template "rgb" $.Style.Paper}}</a:ln></c:spPr></c:dPt>
    {{end}}
  {{else if $line}}
    <c:spPr><a:ln w="25400" cap="rnd">{{$.Colour $i}}<a:round/></a:ln></c:spPr>
    <c:marker>
      {{if $.Dotted $i}}<c:symbol val="circle"/><c:size val="5"/><c:spPr>{{$.Colour $i}}<a:ln><a:noFill/></a:ln></c:spPr>{{else}}<c:symbol val="none"/>{{end}}
    </c:marker>
  {{else}}
    <c:spPr>{{$.Colour $i}}</c:spPr><c:invertIfNegative val="0"/>
  {{end}}
  {{if or $pie $.Numbered}}
    <c:dLbls>
      <c:numFmt formatCode="{{if $pie}}0%{{else}}{{x ($.Format .Format)}}{{end}}" sourceLinked="0"/>
      <c:spPr><a:noFill/></c:spPr>{{template "type" list $.LabelSize $.Style.Ink}}
      <c:dLblPos val="{{if $line}}t{{else}}outEnd{{end}}"/><c:showLegendKey val="0"/><c:showVal val="{{if $pie}}0{{else}}1{{end}}"/>
      <c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="{{if $pie}}1{{else}}0{{end}}"/><c:showBubbleSize val="0"/>
    </c:dLbls>
  {{end}}
  <c:cat><c:strRef><c:f>{{x ($.Cells 0 false)}}</c:f><c:strCache>
    <c:ptCount val="{{len $.Labels}}"/>{{range $n, $_ := $.Labels}}<c:pt idx="{{$n}}"><c:v>{{x .}}</c:v></c:pt>{{end}}
  </c:strCache></c:strRef></c:cat>
  <c:val><c:numRef><c:f>{{x ($.Cells (add $i 1) false)}}</c:f><c:numCache>
    <c:formatCode>{{x .Format}}</c:formatCode><c:ptCount val="{{len .Values}}"/>
    {{range $n, $_ := .Values}}{{if .}}<c:pt idx="{{$n}}"><c:v>{{.}}</c:v></c:pt>{{end}}{{end}}
  </c:numCache></c:numRef></c:val>
  {{if $line}}<c:smooth val="0"/>{{end}}
</c:ser>
{{end}}{{end}}

{{define "axes"}}
<c:catAx>
  <c:axId val="1"/><c:scaling><c:orientation val="{{if .Horizontal}}maxMin{{else}}minMax{{end}}"/></c:scaling>
  <c:delete val="0"/><c:axPos val="{{if .Horizontal}}l{{else}}b{{end}}"/>
  <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
  <c:spPr><a:ln w="9525">{{template "rgb" .Style.Muted}}</a:ln></c:spPr>{{template "type" list .LabelSize .Style.Ink .Slanted}}
  <c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblOffset val="100"/><c:tickLblSkip val="{{.Skip}}"/><c:noMultiLvlLbl val="1"/>
</c:catAx>
<c:valAx>
  <c:axId val="2"/><c:scaling><c:orientation val="minMax"/>{{with .Scale}}<c:max val="{{index . 1}}"/><c:min val="{{index . 0}}"/>{{else}}{{if .Positive}}<c:min val="0"/>{{end}}{{end}}</c:scaling>
  <c:delete val="{{if .Numbered}}1{{else}}0{{end}}"/><c:axPos val="{{if .Horizontal}}b{{else}}l{{end}}"/>
  {{if not .Numbered}}<c:majorGridlines><c:spPr><a:ln w="6350">{{template "rgb" .Style.Rule}}</a:ln></c:spPr></c:majorGridlines>{{end}}
  <c:numFmt formatCode="{{x .AxisFormat}}" sourceLinked="0"/>
  <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
  <c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{{template "type" list .Size .Style.Muted}}
  <c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>{{with .Scale}}<c:majorUnit val="{{index . 2}}"/>{{end}}
</c:valAx>
{{end}}
