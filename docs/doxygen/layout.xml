<!-- Doxygen's groups are headers here, and each page opens with the whole of its introduction. -->
<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" title="Reference"/>
    <tab type="modules" title="Headers" intro="Each page lists what one header declares."/>
    <tab type="classlist" title="Classes" intro="The classes, by namespace."/>
    <tab type="namespacemembers" title="Index" intro="The functions, types and constants, by name."/>
  </navindex>
  <group>
    <detaileddescription title="Purpose"/>
    <memberdecl>
      <concepts/>
      <classes/>
      <typedefs title="Types"/>
      <enums/>
      <variables title="Constants"/>
      <functions/>
      <membergroups/>
      <defines/>
    </memberdecl>
    <memberdef>
      <typedefs/>
      <enums/>
      <variables/>
      <functions/>
      <defines/>
    </memberdef>
  </group>
</doxygenlayout>
